brw:
  type: thesis
  title: "A New Universal Hash Function: Its Integration with Block and Stream Ciphers for Encryption and Authentication"
  author: Ghosh, Sebati
  genre: M.Tech dissertation, Indian Statistical Institute, Kolkata
  date: 2015
hashstream:
  type: article
  title: The Definition and Software Performance of Hashstream, a Fast Length-Flexible PRF
  author: Krovetz, Ted
  date: 2018
  page-range: 31
  parent: { type: periodical, title: Cryptography, volume: 2, issue: 4 }
adiantum:
  type: article
  title: "Adiantum: length-preserving encryption for entry-level processors"
  author: ["Crowley, Paul", "Biggers, Eric"]
  date: 2019
  parent: { type: periodical, title: "Cryptology ePrint Archive, 2018/720, revised" }
meshhash:
  type: article
  title: MeshHash
  author: Fay, Björn
  date: 2008
  parent: { type: periodical, title: "Submission to NIST's SHA-3 competition" }

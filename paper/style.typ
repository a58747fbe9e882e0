// The page, and the forms of what analysis/paper computes.

#let data = json(bytes(sys.inputs.data))

#let article(title, body) = {
  set document(title: title, author: "The cpb authors", date: none)
  set page(paper: "a4", margin: (x: 2.3cm, y: 2.3cm), numbering: "1")
  set text(font: "Libertinus Serif", size: 10.5pt, lang: "en", region: "GB")
  set par(justify: true, leading: 0.52em, spacing: 0.85em)
  set heading(numbering: "1")
  set list(spacing: 0.6em)
  set terms(spacing: 0.6em, hanging-indent: 1.7em)
  show heading: set text(size: 12pt)
  show math.equation.where(block: false): box
  show raw: set text(size: 8.5pt)
  show figure.caption: set text(size: 9pt)
  show figure.where(kind: table): set figure.caption(position: top)
  set place(clearance: 1.2em)
  let unbroken = data.names.fold(body, (rest, name) => {
    show name: box
    rest
  })
  align(center)[
    #text(size: 16pt, weight: "bold", hyphenate: false, par(justify: false, title))

    The cpb authors \
    #text(size: 9pt)[cpb #data.version, from runs made up to #data.date]
  ]
  unbroken
}

// Prose that needs runs. Without them, it says which command makes them.
#let given(section, command, prose) = if section == none {
  emph[The stored runs hold nothing for this part. #raw(command) makes what it needs.]
} else { prose(section) }

// The verdict and the figures of the one claim whose text holds these words.
#let claim(section, words) = {
  let (found,) = section.verdicts.pairs().filter(((text, _)) => words in text)
  found.last()
}

// Plain text, with its powers of two raised.
#let typeset(plain) = {
  show regex("2\\^-?\\d+(\\.\\d+)?"): power => {
    box[2#super(typographic: false, size: 0.7em, power.text.slice(2).replace("-", "−"))]
  }
  plain.replace("'", "’")
}

#let cell(content) = {
  let colour = (holds: rgb("#00598c"), fails: rgb("#a63c00")).at(content.style, default: none)
  let is-number = content.style in ("number", "published")
  let main = typeset(if is-number { content.text.replace(" ", sym.space.nobreak) } else { content.text })
  if content.style == "published" { main = emph(main) }
  if colour != none { main = text(fill: colour, strong(main)) }
  let aside = text(size: 8pt, fill: luma(70), typeset(content.aside))
  table.cell(
    align: if is-number { right } else { left },
    if content.aside == "" { main } else if content.text == "" { aside } else [#main \ #aside],
  )
}

// Neighbouring headings with the same aside stand under it.
#let header(cells) = {
  let groups = ()
  for each in cells {
    if groups != () and groups.last().name == each.aside {
      groups.last().span += 1
    } else { groups.push((name: each.aside, span: 1)) }
  }
  let upper = groups.map(group => table.cell(
    colspan: group.span,
    align: center,
    stroke: if group.name != "" { (bottom: 0.3pt) },
    group.name,
  ))
  table.header(..if groups.len() > 1 { upper }, ..cells.map(each => cell((..each, aside: ""))))
}

#let tabulate(grid) = if grid != none and grid.rows != () {
  figure(placement: auto, caption: typeset(grid.caption), {
    set text(size: 9pt, number-width: "tabular")
    set par(justify: false, leading: 0.35em)
    table(
      columns: grid.header.len(),
      stroke: none,
      inset: (x: 4pt, y: 2.6pt),
      table.hline(stroke: 0.7pt),
      header(grid.header),
      table.hline(stroke: 0.4pt),
      ..grid.rows.flatten().map(cell),
      table.hline(stroke: 0.7pt),
    )
  })
}

#let draw(picture, width: 100%) = if picture != none {
  let drawing = image(bytes(picture.svg), format: "svg", width: width, alt: picture.caption)
  figure(placement: auto, caption: typeset(picture.caption), drawing)
}

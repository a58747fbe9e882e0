/* The order of a superblock's 15 products, for each batch size. Product j is the one that has
 * block j in a factor. No product is an input of another in its batch.
 *
 * Sizes 2 to 4 are the thesis's. Sizes 5 to 8 are ours, and as short as can be: four batches, for
 * the chain 2, 4, 8, 16. */
#pragma once

/* clang-format off */
#define SCHEDULE_1(B) B(2) B(4) B(6) B(8) B(10) B(12) B(14) B(16) B(18) B(20) B(22) B(24) B(26) B(28) B(30)
#define SCHEDULE_2(B) B(2, 6) B(10, 14) B(18, 22) B(26, 30) B(4, 12) B(20, 28) B(8, 24) B(16)
#define SCHEDULE_3(B) B(2, 6, 10) B(14, 18, 22) B(26, 30, 4) B(20, 12, 8) B(28, 24, 16)
#define SCHEDULE_4(B) B(2, 6, 10, 14) B(18, 22, 26, 30) B(4, 12, 20, 28) B(8, 24) B(16)
#define SCHEDULE_5(B) B(2, 6, 10, 14, 18) B(22, 26, 30, 4, 12) B(20, 28, 8) B(24, 16)
#define SCHEDULE_6(B) B(2, 6, 10, 14, 18, 22) B(26, 30, 4, 12, 20) B(28, 8, 24) B(16)
#define SCHEDULE_7(B) B(2, 6, 10, 14, 18, 22, 26) B(30, 4, 12, 20, 28) B(8, 24) B(16)
#define SCHEDULE_8(B) B(2, 6, 10, 14, 18, 22, 26, 30) B(4, 12, 20, 28) B(8, 24) B(16)
/* clang-format on */

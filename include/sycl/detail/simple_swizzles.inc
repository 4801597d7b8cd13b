// Members such as `xzy()` and `bgra()`: every word of two to four letters. It is part of `vector_members`.

#define SHEATH_SWIZZLE(name, least, ...)                                                                               \
  SHEATH_VECTOR_MEMBER(name, M >= (least) && M <= 4, template swizzle<__VA_ARGS__>())

// Each level adds a letter to a word. A macro cannot call itself, so each has its own copy of the loop.
#define SHEATH_LEVEL4(word, least, a, b, c, d, ...)                                                                    \
  SHEATH_SWIZZLE(word, least, __VA_ARGS__)
#define SHEATH_LEVEL3(word, least, a, b, c, d, ...)                                                                    \
  SHEATH_SWIZZLE(word, least, __VA_ARGS__)                                                                             \
  SHEATH_LEVEL4(word##a, least, a, b, c, d, __VA_ARGS__, 0)                                                            \
  SHEATH_LEVEL4(word##b, least, a, b, c, d, __VA_ARGS__, 1)                                                            \
  SHEATH_LEVEL4(word##c, least, a, b, c, d, __VA_ARGS__, 2)                                                            \
  SHEATH_LEVEL4(word##d, least, a, b, c, d, __VA_ARGS__, 3)
#define SHEATH_LEVEL2(word, least, a, b, c, d, ...)                                                                    \
  SHEATH_SWIZZLE(word, least, __VA_ARGS__)                                                                             \
  SHEATH_LEVEL3(word##a, least, a, b, c, d, __VA_ARGS__, 0)                                                            \
  SHEATH_LEVEL3(word##b, least, a, b, c, d, __VA_ARGS__, 1)                                                            \
  SHEATH_LEVEL3(word##c, least, a, b, c, d, __VA_ARGS__, 2)                                                            \
  SHEATH_LEVEL3(word##d, least, a, b, c, d, __VA_ARGS__, 3)
#define SHEATH_LEVEL1(word, least, a, b, c, d, ...)                                                                    \
  SHEATH_LEVEL2(word##a, least, a, b, c, d, __VA_ARGS__, 0)                                                            \
  SHEATH_LEVEL2(word##b, least, a, b, c, d, __VA_ARGS__, 1)                                                            \
  SHEATH_LEVEL2(word##c, least, a, b, c, d, __VA_ARGS__, 2)                                                            \
  SHEATH_LEVEL2(word##d, least, a, b, c, d, __VA_ARGS__, 3)
#define SHEATH_ALPHABET(least, a, b, c, d)                                                                             \
  SHEATH_LEVEL1(a, least, a, b, c, d, 0)                                                                               \
  SHEATH_LEVEL1(b, least, a, b, c, d, 1)                                                                               \
  SHEATH_LEVEL1(c, least, a, b, c, d, 2)                                                                               \
  SHEATH_LEVEL1(d, least, a, b, c, d, 3)

SHEATH_ALPHABET(1, x, y, z, w)
SHEATH_ALPHABET(4, r, g, b, a)

#undef SHEATH_ALPHABET
#undef SHEATH_LEVEL1
#undef SHEATH_LEVEL2
#undef SHEATH_LEVEL3
#undef SHEATH_LEVEL4
#undef SHEATH_SWIZZLE

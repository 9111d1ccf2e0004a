{
  "format": "pkx",
  "version": 1,
  "type": "signature",
  "scheme": "elgamal:t30-q64",
  "signer": "b210f4d0346ae20b5d5ee4c15b52bc165c564a0ef03de7a88d63d2cc66f45152",
  "signature": "6cHTu+0uFVHKLRElgi5Jfg+RweX2CUdJwTKDNhS0eGy4aeXQoKXqgsyYwUv5XgcWqIXS7yYJGDyLIZqE9M0VLR96j9u1lUUqXyr3V/b8HxfpQbd4KCSrnzEC",
  "checksum": "215402be1b55c011ce659db66120b2a3688a8cb11170ebbf4a8780fd227d6e48"
}

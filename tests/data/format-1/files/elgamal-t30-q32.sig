{
  "format": "pkx",
  "version": 1,
  "type": "signature",
  "scheme": "elgamal:t30-q32",
  "signer": "87f825b96b0fb9968961e340f804f66a21643a8528dca1bd547992a8fd88b76c",
  "signature": "tHH+ePdCjzPOm+wXZhySSr57ZXHZr9E84CFwYEzfjW+z5+V6N5B8d0vQt4hpYSuczrnSrgA=",
  "checksum": "f9035b327a25bf2d20b93678412645b577cd7eac61f90ace976c9b8a0dd1a5d4"
}

{
  "format": "pkx",
  "version": 1,
  "type": "signature",
  "scheme": "elgamal:ristretto255",
  "signer": "d8090e6e809bcd6c25f602c1f200dc0481592896adb7532a5fda093ed2e2ab0f",
  "signature": "UM/s5J6uy8gD/VLOj3MGxq+8Dl7BXX2dQWnQrkSGvTNbx3FhykAAYLFulKn74lhBt5ycMvLBYM0FQxU2lr2mAg==",
  "checksum": "d18da0241dd50e8c98564ed6dc6e147c17abb320b7ffc8d4b5a4bdd85410a69d"
}

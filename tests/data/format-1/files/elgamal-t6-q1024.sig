{
  "format": "pkx",
  "version": 1,
  "type": "signature",
  "scheme": "elgamal:t6-q1024",
  "signer": "8d5c7304bd6c6acb9098487f91813b50144a767ed5ca7ca7d2f6f5a99cc4a6ac",
  "signature": "KRhzfvIxG9MDtAG8hxNwjbkyCYPpUmH3riavP/iT760F+r7T7UefR+p3gxq7eN43SnN+W0wkM8gLqcBKssrFlmmKnv6RtfllhRrwlVJ9GS0xbKUhO16IYpZHSwZB7ZhPAVPANpH3yrtkHayxDZrIMUS5sOMn/pH+ScPrVMq6fk8aWvZ1Zv+HZr7x7ViJZWyRh0aX/5HWwqgrhsvOFMhCgbGIttV9hP3N/tc1EtHO/Ia4dswKyUFnZm0zrf5TTYP3DOG5q6P7YfQy1eQ3o6Ts0AXD3i6vQS6RCKcx+t/xIJP1KeCTKwld5pbCQTmuHeYff9ixngD490jpuHwx9RgwforUWFEOEjKdd0M93x096Hi8ROLpSFjqw3CTQvrsK0RquYv0OLfdszc=",
  "checksum": "74f37f937e656d9eea7cee07af6b21b7d0a0a6262c54e5402855a1a4a97c6e43"
}

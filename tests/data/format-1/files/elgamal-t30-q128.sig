{
  "format": "pkx",
  "version": 1,
  "type": "signature",
  "scheme": "elgamal:t30-q128",
  "signer": "1701883464dd0a38ac5f1cc84bf28a81b06e30c80ee48522bede7a3e03a70a5f",
  "signature": "UcxGH8tZM+78xfpx0wnqtuUumK0cUq0aRWBjjd6nu9P0UNWSwhtfoo1g6nQCA5dEG4bw3H9p9K5Oqskz79MFfWPtNrmFi/X/G4tN2a1Ov9ClfhhCUWspyScMKbHskN7vKCwsJKo7L4ZWx81lGsfcyqpniprqBFlYG35Sr/mED8A2VgwvCb0bGUyyZaJDAXoCaoG9IUCPl+zpjns7iwzI5k9Ud6fpzHlA5ipR/yXhKctYwTKx6ns/uqqnZ3swAMcQ+i+/E2ogkFlJZLUJDhQSA60/y8b5Hj+MonhwHCXaMAYAaHNx/12KNXg+AwEArmvhHu3eFOStqU51dnv9DQsFXA==",
  "checksum": "6305f78507971f60e4211a60ab97be442ecd427d7720ae3291e0adc6c5502756"
}

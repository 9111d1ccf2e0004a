{
  "format": "pkx",
  "version": 1,
  "type": "signature",
  "scheme": "ed25519",
  "signer": "71c80b85e4086439dbea198c385d87f82e8065aa5d75a86d5f8a75bdc5c3bd34",
  "signature": "Xws4neKMRMYL0r3ERuhL2bCI7biFQ5g48JXOmIFvyUVJqmzFYWJ6UcHOVSc0FEvcarr5rSYItucqEBT7I16YAg==",
  "checksum": "123257c6676c53871b7aa47edd65ab5c86790d3766fc6e0724a1a1ea969a2a1a"
}

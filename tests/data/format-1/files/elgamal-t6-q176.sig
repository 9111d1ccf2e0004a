{
  "format": "pkx",
  "version": 1,
  "type": "signature",
  "scheme": "elgamal:t6-q176",
  "signer": "4e26b5861cff60814cd02c0400a47d9be74250f1dace8688430640de8c088b37",
  "signature": "JhoRp7N4lWEi878JbvWfOhtCgBzbKr9t4cNhJkMfy6KP7I30i5bVtzmj5BvTRMWkOt9q66eGgXiRB+IoXIhsNQ==",
  "checksum": "17f42af187d743060941e493f2ceb0b671584fbd72aa5630a336fb429d090f45"
}

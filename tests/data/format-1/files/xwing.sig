{
  "format": "pkx",
  "version": 1,
  "type": "signature",
  "scheme": "xwing",
  "signer": "d23350487852a4cebe378020893ef9532d0436e54f7539f89d89e4250c9dda4a",
  "signature": "dzxIkvpMqyprHhuts919I+adgnhz66GE+0BNPOxGtfAukPjSA7Re67pAg/l5vq1CrXJbT2zRXR6rpbdiPW7vCw==",
  "checksum": "1873d0a5fd1e30a17154833ed06fb45e9cd0739c4ed028e1fd83d91190de700b"
}

# One replica with a volume: the least that an install needs.
image:
  repository: registry.example.com/darn
github:
  appId: 1234567
  existingSecret: darn-github

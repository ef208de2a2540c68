version: 1
repositories:
  acme/shop:
    install: {NPM_TOKEN: made-up-for-installs}
    tests: {SHOP_PASSWORD: made-up-for-tests, SHOP_PIN: 0042}
    headers:
      shop-*-acme.vercel.app: {x-vercel-protection-bypass: made-up-for-previews}
  acme/admin:
    tests: {ADMIN_PASSWORD: made-up-for-another}

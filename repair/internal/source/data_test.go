package source_test

import (
	"fmt"
	"slices"
	"strings"
	"testing"
)

func TestData(t *testing.T) {
	p := open(map[string]string{
		"tests/users.json":  `{"buyers": [{"city": "Oslo", "apiKey": "k1"}, {"age": 41}]}`,
		"tests/unused.json": `{"city": "Rome"}`,
		"src/app.ts":        "export const title = 'Shop';",
		specFile: head + `import users from './users.json';
import { title } from '../src/app';
const customer = Object.freeze({ phone: '555-0100', address: { zip: 12345 }, password: 'p1', cardNumber: '4242' } as const);
const SEL = { save: '#save' }, good = 'p2', same = 'p1', host = process.env.HOST ?? 'e1', hash = 'a1b2c3d4e5f6a1b2c3d4e5f6a1b2c3d4';
const { USER = 'e2' } = process.env;
async function login(page, who, word) {
  await page.getByLabel('User').fill(who);
  await page.locator('#pwd').fill(word);
}
test('a', async ({ page }) => {
  await login(page, 'ann', good);
  await login(page, USER, 'p3');
  await page.getByRole('textbox', { name: 'Company' }).fill('Acme');
  await page.fill('form input[name="firstName"]', 'Ann');
  await page.getByLabel('Host').fill(host);
  await page.getByLabel('PIN').fill('1234');
  await page.getByLabel('Shipping').fill(` + "`a${title}`" + `);
  await page.locator(SEL.save).click({ timeout: 5000 });
});`,
	})
	var got []string
	for _, d := range p.Data() {
		got = append(got, fmt.Sprintf("%s=%s at %d", d.Name, d.Value, d.Site.Line))
	}
	want := []string{
		"customer.phone=555-0100 at 4", "customer.address.zip=12345 at 4", "User=ann at 12", "Company=Acme at 14", "first name=Ann at 15",
		"users.buyers.0.city=Oslo at 1", "users.buyers.1.age=41 at 1",
	}
	if !slices.Equal(got, want) {
		t.Errorf("got  %q\nwant %q", got, want)
	}
}

func TestDataIsBounded(t *testing.T) {
	files := map[string]string{}
	for i := range 8 {
		files[fmt.Sprintf("tests/%d.spec.ts", i)] = fmt.Sprintf("%sconst long = '%s', list%d = [%s];", head, strings.Repeat("a ", 200), i, strings.Repeat("'a', ", 300))
	}
	if data := open(files).Data(); len(data) != 500 || data[0].Name != "list0.0" || data[100].Name != "list1.0" {
		t.Errorf("%d values: %v", len(data), data[:min(len(data), 2)])
	}
}

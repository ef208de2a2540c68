package secret

import (
	"os"
	"path/filepath"
	"strings"
	"testing"
)

func fromFile(t *testing.T, name, content string) *Set {
	t.Helper()
	path := filepath.Join(t.TempDir(), name)
	if err := os.WriteFile(path, []byte(content), 0o600); err != nil {
		t.Fatal(err)
	}
	s := new(Set)
	s.AddDotenv([]string{path}, []string{"REGION=north-9"}, []string{"http://localhost:3000"})
	return s
}

func TestEveryValueOfADotenvFileIsASecretHoweverItIsRead(t *testing.T) {
	const file = `# the shop's test account
LOGIN=heron@example.com
export WORD = plum-4411 # rotated monthly
HASHED=slate#4412
DOLLAR='pa$$word-4413'
QUOTED="say \"fern\" 4414" # or "not"
this line is damaged
JOINED=${REGION}/${MISSING:-moss}/4415
PEM="first-4416
second-4417"
COLON: reed-4418
ADMIN_PW=tulip
STORE=postgres://shop:birch-4420@db/shop
VITE_API_TOKEN=wren-4419
`
	utf16 := "\xff\xfe" + strings.Join(strings.Split(file, ""), "\x00") + "\x00"
	for _, content := range []string{file, "\ufeff" + strings.ReplaceAll(file, "\n", "\r\n"), utf16} {
		s := fromFile(t, ".env.staging", content)
		for _, value := range []string{
			"heron@example.com", "plum-4411", "slate#4412", "pa$$word-4413", `say "fern" 4414`, "north-9/moss/4415",
			"first-4416\nsecond-4417", "reed-4418", "tulip", "wren-4419", "birch-4420",
		} {
			if got := s.Redact("got " + value + "."); got != "got ***." {
				t.Errorf("%q is shown: %s", value, got)
			}
		}
	}
}

func TestSettingsInADotenvFileAreNotMasked(t *testing.T) {
	s := fromFile(t, ".env", "NODE_ENV=test\nPORT=3000\nHEADLESS=true\nUSE_TOKEN=false\nEMPTY=\nEMPTY_TOO=\"\"\n"+
		"BASE_URL=http://localhost:3000/\nNEXT_PUBLIC_TITLE=Mug Shop\n")
	const text = `the test is true or false on http://localhost:3000/ in "Mug Shop"`
	if got := s.Redact(text); got != text {
		t.Errorf("got %s", got)
	}
}

func TestADotenvFileIsKnownByItsNameOrItsContent(t *testing.T) {
	for name, want := range map[string]bool{
		".env": true, ".env.local": true, "staging.env": true, ".dev.vars": true, "credentials": true, "qa.txt": true,
		".env.example": false, "env.ts": false, "ids.py": false, "locators.properties": false,
	} {
		if got := fromFile(t, name, "# staging\nWORD=\"plum-4411\"\n").In("plum-4411"); got != want {
			t.Errorf("%s: got %v", name, got)
		}
	}
	if fromFile(t, "Makefile", "WORD=plum-4411\nall:\n\ttrue\n").In("plum-4411") {
		t.Error("a Makefile is taken for a dotenv file")
	}
}

func TestTheValuesOfCypressEnvAreSecrets(t *testing.T) {
	s := fromFile(t, "cypress.env.json", "\ufeff"+`{"mode": "fast", "users": [{"login": "heron@example.com", "pin word": "say \"fern\" 4414"}]}`)
	if got := s.Redact(`fast heron@example.com say "fern" 4414`); got != "fast *** ***" {
		t.Errorf("got %s", got)
	}
}

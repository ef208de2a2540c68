package patch

import (
	"slices"
	"strings"
)

func set(words string) map[string]bool {
	m := map[string]bool{}
	for _, w := range strings.Fields(words) {
		m[w] = true
	}
	return m
}

// unspacedMarks are negations and words of failure in scripts that have no spaces between words.
var unspacedMarks = strings.Fields("不 未 没 无 失败 错误 ない ません 失敗 エラー")

var (
	negations = set(`not no never none nothing nobody nowhere neither nor without empty
		nicht kein keine keinen pas aucun aucune non nunca ningún não nenhum niet geen inte ikke ei не нет 不 未 没 无 ない ません`)
	failures = set(`fail failure error invalid incorrect wrong deny decline reject refuse forbidden unauthorized unauthorised
		unavailable unsuccessful problem trouble issue oops sorry crash timeout timed expire missing broken corrupt lost exceed
		fehler fehlgeschlagen erreur échec échoué fallo fallido erro falha errore fout mislukt virhe epäonnistui ошибка 失败 错误 失敗 エラー`)
	quantities = set(`zero one two three four five six seven eight nine ten eleven twelve thirteen fourteen fifteen sixteen
		seventeen eighteen nineteen twenty thirty forty fifty sixty seventy eighty ninety hundred thousand million billion
		half double twice dozen second third fourth fifth free
		january february march april june july august september october november december
		jan feb mar apr jun jul aug sep sept oct nov dec monday tuesday wednesday thursday friday saturday sunday
		mon tue wed thu fri sat sun today tomorrow yesterday hourly daily weekly monthly yearly annually
		usd eur gbp jpy chf cad aud sek nok dkk inr cny dollar dollars euro euros pounds cents`)
	units = set(`b kb mb gb tb kib mib gib byte g kg mg lb oz l ml m km cm mm mi ft px k am pm sec min minute h hr hour
		day week month year may`)
)

// axes holds scales of meaning. The sides of each are parted by bars, and exclude each other. A side
// with an exclamation mark may not appear or disappear either.
var axes = []string{
	"success successful succeed complete done finish ready ok sent saved placed confirmed paid passed approve accept valid | " +
		"fail failure error danger invalid reject decline deny | warning warn caution ! | " +
		"pending waiting queued processing progress loading started incomplete partial partially draft ! | " +
		"cancel abort stop pause suspend interrupt skip refund !",
	"add create insert new | remove delete discard erase clear trash ! | update edit change modify | archive ! | restore !",
	"enable activate active on | disable deactivate inactive off !",
	"login logon | logout logoff ! | logup register",
	"allow grant permit | block ban revoke !",
	"open expand | close collapse", "show shown visible | hide hidden", "lock | unlock", "online | offline !",
	"public | private", "required mandatory | optional", "yes true | false", "in | out",
	"increase more higher above over max maximum most larger large long | decrease less fewer lower below under min minimum least smaller small short",
	"ascending asc | descending desc", "next after later newest latest | previous before earlier oldest", "first | last",
	"up | down", "left | right", "upload | download", "import | export", "send sent | receive", "buy bought | sell sold",
	"credit deposit | debit withdraw withdrawal", "win won | lose", "start begin | end", "all every | some", "include | exclude",
	"admin administrator owner | guest member viewer", "high | medium | low",
	"strong | weak", "light | dark", "red | green | blue | yellow | black | white",

	// Statuses are mostly participles, so that the buttons Close and Cancel are not opposed.
	"paid settled | unpaid due outstanding owed owing | overdue late delinquent ! | refunded reimbursed | void voided | disputed ! | " +
		"pending | draft | cancelled canceled | declined failed",
	"paid | sent issued invoiced billed",
	"placed ordered confirmed | pending | processing preparing | packed | shipped dispatched intransit | delivered | returned | " +
		"refunded | cancelled canceled | delayed postponed ! | onhold ! | backordered",
	"approved accepted granted verified | pending awaiting inreview | rejected declined denied refused | withdrawn revoked | " +
		"expired | cancelled canceled | flagged",
	"approved | submitted requested",
	"active enabled activated | inactive disabled deactivated | suspended frozen | banned blocked | locked | pending invited | " +
		"expired lapsed | terminated cancelled canceled | archived | deleted | paused",
	"instock available | soldout unavailable ! | lowstock ! | backordered preorder ! | discontinued ! | reserved booked taken occupied",
	"online connected | offline disconnected | away idle | busy | connecting reconnecting",
	"open opened reopened unresolved | todo backlog | progress ongoing | inreview | blocked onhold | closed resolved solved fixed done completed",
	"draft unpublished | scheduled | published live | archived | expired",
	"queued waiting | running | passed succeeded finished completed | failed | skipped | stopped aborted",
	"healthy operational | degraded unstable ! | outage down",
	"upcoming | ongoing | past ended", "present attended | absent", "correct | incorrect wrong", "positive | negative", "profit gain | loss",
	"upgrade | downgrade", "promote | demote", "join | leave", "hired | fired", "critical urgent | major | minor trivial",
}

// phrases holds the statuses of several words, each with the word that stands for it on an axis.
var phrases = map[string]string{
	"in stock": "instock", "sold out": "soldout", "out of stock": "soldout", "low stock": "lowstock", "low in stock": "lowstock",
	"back order": "backordered", "back ordered": "backordered", "pre order": "preorder", "past due": "overdue", "on hold": "onhold",
	"in transit": "intransit", "out for delivery": "intransit", "in review": "inreview", "under review": "inreview", "e mail": "email",
}

const longestPhrase = 3

// topics holds, in the form of axes, things that are not opposites and yet never names for each other.
var topics = []string{
	"password passphrase passcode | email mail | username | phone telephone mobile | street | city town | country | " +
		"postcode postal zip | birthday birth | company organisation organization | website url | surname",
	"price cost | quantity qty | subtotal | tax vat | discount | tip | weight",
	"billing | shipping delivery", "sender | recipient", "buyer customer | seller vendor supplier", "departure | arrival",
	"width | height", "date | time", "view preview | edit | new add create | duplicate copy",
}

type side struct {
	axis, index int
	marked      bool
}

// scales gives the sides that each word is on.
type scales map[string][]side

var sides, subjects = readScales(axes), readScales(topics)

func readScales(lines []string) scales {
	m := scales{}
	for axis, line := range lines {
		for index, words := range strings.Split(line, "|") {
			words, marked := strings.CutSuffix(strings.TrimSpace(words), "!")
			for _, w := range strings.Fields(words) {
				m[w] = append(m[w], side{axis, index, marked})
			}
		}
	}
	return m
}

// of returns the sides of a word and of what it is an inflection of. The nearest form decides each axis.
func (m scales) of(word string) []side {
	var found []side
	for _, stem := range stems(word) {
		for _, s := range m[stem] {
			if !slices.ContainsFunc(found, func(f side) bool { return f.axis == s.axis }) {
				found = append(found, s)
			}
		}
	}
	return found
}

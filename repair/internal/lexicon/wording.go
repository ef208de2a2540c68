package lexicon

import (
	"regexp"
	"strings"
)

// What the guard reads in a text whose wording has changed.
var (
	// UnspacedMarks are negations and words of failure in scripts that have no spaces between words.
	UnspacedMarks = strings.Fields("不 未 没 无 失败 错误 ない ません 失敗 エラー")
	// Negations turn the meaning of a text.
	Negations = Set(`not no never none nothing nobody nowhere neither nor without empty nicht kein keine keinen
		pas aucun aucune non nunca ningún não nenhum niet geen inte ikke ei не нет 不 未 没 无 ない ません`)
	// Failures say that something went wrong.
	Failures = Set(`fail failure error invalid incorrect wrong deny decline reject refuse forbidden unauthorized
		unauthorised unavailable unsuccessful problem trouble issue oops sorry crash timeout timed expire missing
		broken corrupt lost exceed fehler fehlgeschlagen erreur échec échoué fallo fallido erro falha errore fout
		mislukt virhe epäonnistui ошибка 失败 错误 失敗 エラー`)
	// Quantities are numbers, dates and currencies in words.
	Quantities = Set(`zero one two three four five six seven eight nine ten eleven twelve thirteen fourteen
		fifteen sixteen seventeen eighteen nineteen twenty thirty forty fifty sixty seventy eighty ninety hundred
		thousand million billion half double twice dozen second third fourth fifth free january february march april
		june july august september october november december jan feb mar apr jun jul aug sep sept oct nov dec monday
		tuesday wednesday thursday friday saturday sunday mon tue wed thu fri sat sun today tomorrow yesterday hourly
		daily weekly monthly yearly annually usd eur gbp jpy chf cad aud sek nok dkk inr cny dollar dollars euro euros
		pounds cents`)
	// Units follow a number.
	Units = Set(`b kb mb gb tb kib mib gib byte g kg mg lb oz l ml m km cm mm mi ft px k am pm sec min minute
		h hr hour day week month year may`)
	// Inability matches a failure that is said in several words.
	Inability = regexp.MustCompile(`\b(?:could ?n[o']t|can ?not|can't|unable|went wrong)\b`)
	// Signing matches the ways to spell signing in, out and up. Its group is the particle.
	Signing = regexp.MustCompile(`\b(?:sign|log)(?:ged|ed)?[ -]?(in|out|up|on|off)\b`)
	// Axes holds scales of meaning. The sides of each are parted by bars, and exclude each other. A side
	// with an exclamation mark may not appear or disappear either.
	Axes = []string{
		"success successful succeed complete done finish ready ok sent saved placed confirmed paid passed " +
			"approve accept valid | fail failure error danger invalid reject decline deny | warning warn caution ! | " +
			"pending waiting queued processing progress loading started incomplete partial partially draft ! | " +
			"cancel abort stop pause suspend interrupt skip refund !",
		"add create insert new | remove delete discard erase clear trash ! | update edit change modify | " +
			"archive ! | restore !",
		"enable activate active on | disable deactivate inactive off !",
		"login logon | logout logoff ! | logup register",
		"allow grant permit | block ban revoke !",
		"open expand | close collapse", "show shown visible | hide hidden", "lock | unlock", "online | offline !",
		"public | private", "required mandatory | optional", "yes true | false", "in | out",
		"increase more higher above over max maximum most larger large long | " +
			"decrease less fewer lower below under min minimum least smaller small short",
		"ascending asc | descending desc", "next after later newest latest | previous before earlier oldest",
		"first | last",
		"up | down", "left | right", "upload | download", "import | export", "send sent | receive",
		"buy bought | sell sold",
		"credit deposit | debit withdraw withdrawal", "win won | lose", "start begin | end", "all every | some",
		"include | exclude",
		"admin administrator owner | guest member viewer", "high | medium | low",
		"strong | weak", "light | dark", "red | green | blue | yellow | black | white",

		// Statuses are mostly participles, so that the buttons Close and Cancel are not opposed.
		"paid settled | unpaid due outstanding owed owing | overdue late delinquent ! | refunded reimbursed | " +
			"void voided | disputed ! | " +
			"pending | draft | cancelled canceled | declined failed",
		"paid | sent issued invoiced billed",
		"placed ordered confirmed | pending | processing preparing | packed | shipped dispatched intransit | " +
			"delivered | returned | " +
			"refunded | cancelled canceled | delayed postponed ! | onhold ! | backordered",
		"approved accepted granted verified | pending awaiting inreview | rejected declined denied refused | " +
			"withdrawn revoked | " +
			"expired | cancelled canceled | flagged",
		"approved | submitted requested",
		"active enabled activated | inactive disabled deactivated | suspended frozen | banned blocked | locked | " +
			"pending invited | " +
			"expired lapsed | terminated cancelled canceled | archived | deleted | paused",
		"instock available | soldout unavailable ! | lowstock ! | backordered preorder ! | discontinued ! | " +
			"reserved booked taken occupied",
		"online connected | offline disconnected | away idle | busy | connecting reconnecting",
		"open opened reopened unresolved | todo backlog | progress ongoing | inreview | blocked onhold | " +
			"closed resolved solved fixed done completed",
		"draft unpublished | scheduled | published live | archived | expired",
		"queued waiting | running | passed succeeded finished completed | failed | skipped | stopped aborted",
		"healthy operational | degraded unstable ! | outage down",
		"upcoming | ongoing | past ended", "present attended | absent", "correct | incorrect wrong",
		"positive | negative", "profit gain | loss",
		"upgrade | downgrade", "promote | demote", "join | leave", "hired | fired",
		"critical urgent | major | minor trivial",
	}
	// Phrases holds the statuses of several words, each with the word that stands for it on an axis.
	Phrases = map[string]string{
		"in stock": "instock", "sold out": "soldout", "out of stock": "soldout", "low stock": "lowstock",
		"low in stock": "lowstock",
		"back order":   "backordered", "back ordered": "backordered", "pre order": "preorder",
		"past due": "overdue", "on hold": "onhold",
		"in transit": "intransit", "out for delivery": "intransit", "in review": "inreview",
		"under review": "inreview", "e mail": "email",
	}
	// Topics holds, in the form of axes, things that are not opposites and yet never names for each other.
	Topics = []string{
		"password passphrase passcode | email mail | username | phone telephone mobile | street | city town | " +
			"country | " +
			"postcode postal zip | birthday birth | company organisation organization | website url | surname",
		"price cost | quantity qty | subtotal | tax vat | discount | tip | weight",
		"billing | shipping delivery", "sender | recipient", "buyer customer | seller vendor supplier",
		"departure | arrival",
		"width | height", "date | time", "view preview | edit | new add create | duplicate copy",
	}
)

package patch

import "strings"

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
	"add create insert | remove delete discard erase clear trash ! | update edit change modify | archive ! | restore !",
	"enable activate active on | disable deactivate inactive off !",
	"login logon | logout logoff ! | logup register",
	"allow grant permit | block ban revoke !",
	"open expand | close collapse", "show shown visible | hide hidden", "lock | unlock", "online | offline !",
	"public | private", "required mandatory | optional", "yes true | false", "in | out",
	"increase more higher above over max maximum most larger large long | decrease less fewer lower below under min minimum least smaller small short",
	"ascending asc | descending desc", "next after later newest latest | previous before earlier oldest", "first | last",
	"up | down", "left | right", "upload | download", "import | export", "send sent | receive", "buy bought | sell sold",
	"credit deposit | debit withdraw withdrawal", "win won | lose", "start begin | end", "all every | some", "include | exclude",
	"shipped dispatched | delivered | returned", "admin administrator owner | guest member viewer", "high | medium | low",
	"strong | weak", "light | dark", "red | green | blue | yellow | black | white",
}

type side struct {
	axis, index int
	marked      bool
}

var sides = func() map[string][]side {
	m := map[string][]side{}
	for axis, line := range axes {
		for index, words := range strings.Split(line, "|") {
			words, marked := strings.CutSuffix(strings.TrimSpace(words), "!")
			for _, w := range strings.Fields(words) {
				m[w] = append(m[w], side{axis, index, marked})
			}
		}
	}
	return m
}()

// everyday holds words that are not names even with a capital. Inflections count too.
var everyday = set(`a about access account action activity additional address advanced again agree alert already also
	amount an analytics and another answer any anything api app appearance application apply appointment are area article as
	ask assign assignee at attach attachment attention author authorize automatic availability available avatar back backup
	bag balance bar basic basket be because been billing board body bold book bookmark box browse browser build business but
	button by bye calendar call can card cart catalog catalogue category channel character chart chat check checkout choose
	city click client code collection color colour column come comment community company compare compose configuration
	configure confirm confirmation congratulations connect connection console contact content continue conversation copy cost
	could count country coupon current custom customer cut dashboard data date default delivery description destination
	detail device dialog did directory discount discover dismiss display do document documentation does don drag drop due
	duplicate e editor email enter entry event everyone everything example execute exit explore faq favorite favourite feature
	feed feedback field file fill filter find folder follow for forgot form format forward found from full gallery general
	generate get give go good goodbye got great greetings group guide has have header heading hello help here hey hi history
	home how i icon id if image inbox info information input install integration into inventory invitation invite invoice is
	it italic item job join just keep key label language launch layout learn leave let level library like limit line link list
	load location log look mail main make manage management manager me media meeting menu merge message method mode move must
	my name navigation need network new news newsletter nice note notice notification now number of offer okay only option or
	order organisation organization other our output overview page panel paragraph parameter password paste pay payment
	people permission personal phone photo pick picture place plan play please policy post preference press preview price
	pricing print privacy proceed product profile project promo property provide publish purchase put quantity query question
	quick quit rating read receipt recent record redo refresh registration release reload remember rename replace reply
	report request reservation reset resource response result resume retry return review role row run sale save schedule
	screen search section security see select selection server service session set setting setup share shipping shop should
	sign site size someone something sort source special state statistics status step stock storage store style subject
	submission submit subscribe subscription subtotal summary support sure switch symbol sync system tab table tag take tap
	task tax team template term test text thank that the their there these they thing this ticket time tip title to todo
	toggle too tool topic total track transaction transfer trial trolley try type undo upgrade url us use user username value
	verification verify version video view visit wait want was we welcome well were what when where which who why will
	window wishlist with word work workspace would write you your`)

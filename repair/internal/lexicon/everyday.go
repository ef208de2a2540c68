package lexicon

// Everyday holds words that are not names even with a capital. Inflections count too.
var Everyday = Set(`
	a ability about access accessibility accordion account acknowledge action activity actual additional address
	adjust adjustment administration advance advanced again agenda agent agree agreement album alert align alignment
	allocate allocation along already also alternative always amount an analysis analytics and announcement anonymous
	another answer any anyone anything api app appearance application apply appointment approval are area arrange
	array article artifact as ask assessment asset assign assignee assignment assistance assistant at attach
	attachment attempt attendance attendee attention attribute audience audio audit authenticate authentication author
	authorization authorize auto automatic automation availability available avatar average awesome back background
	backup badge bag balance banner bar base basic basket batch be because been behavior behaviour benefit best beta
	better between billing bio biography blank blog board body bold book booking bookmark border both bottom box
	branch breadcrumb breakdown bring browse browser budget bug build bulk bullet bundle business but button by bye
	cache calculate calculator calendar call camera campaign can cancellation candidate capacity caption capture card
	career carousel carrier cart case cash catalog catalogue category cell center centre certificate challenge channel
	character charge chart chat check checkbox checklist checkout child choice choose city claim class classic click
	client clip clipboard clock clone cloud cluster code collaborator collect collection color colour column combine
	come command comment commit common communication community compact company compare comparison completion
	compliance component compose condition configuration configure confirm confirmation congratulations connect
	connection consent console contact contain container content context continue contract contribute contributor
	control conversation convert cookie copy core cost could count counter country coupon course cover creation
	credential criteria crop currency current custom customer customise customize cut cycle dashboard data database
	dataset date day deadline deal decision default define definition deletion delivery demo department dependency
	deploy deployment description design desk desktop destination detach detail developer development device diagram
	dialog did difference digest dimension direct direction directory discount discover discussion dismiss display
	distance distribution do document documentation does domain don donate donation door drag drawer drive driver drop
	dropdown due duplicate duration during e each earn earning easy editor education effect element email embed emoji
	employee endpoint engagement enquiry enrol enroll enrollment enter entity entry environment equipment estimate
	evaluation event everyone everything exam example exchange execute exercise existing exit expense experience
	expiration expiry explanation explore explorer express extend extension external extra family faq fast favorite
	favourite feature fee feed feedback fetch few field figure file fill filter final finance financial find fit fix
	flag flight flow focus folder follow follower font food footer for forecast forget forgot forgotten form format
	formula forum forward found frame frequency frequently fresh friend from fulfil fulfill fulfillment fulfilment
	full fullscreen function fund gallery game gender general generate get gift give global go goal good goodbye goods
	got grade graph great greetings grid gross group growth guide guideline handle has have header heading headline
	health hello help here hey hi highlight hint history hold holiday home homepage host hotel hour household how hub
	i icon id idea identifier identity if ignore image impact important improve inbox incident income incoming indent
	index individual industry info information input inquiry insight inspect install instance instant instruction
	insurance integration interest interface internal interval interview into intro introduction inventory invitation
	invite invitee invoice is it italic item job join journal journey jump just keep key keyboard keyword kind
	knowledge label landing language later launch layout lead leaderboard learn leave ledger legal legend length
	lesson let letter level library licence license life lifetime like limit line link list listen listing load loan
	local locale location log logo look looks lookup love loyalty machine made mail main maintenance make manage
	management manager manual many map marker market marketing marketplace match material maximize me meal measure
	media meeting membership memo mention menu merchant merge message metadata method metric microphone middle migrate
	migration milestone minimize minute miscellaneous modal mode model moderate moderation module moment money monitor
	month move movie much multiple music must mute my name navigate navigation near nearby need net network new news
	newsletter nice normal note notebook notice notification notify now number object occupation of offer okay
	onboarding once only operation operator opportunity opt option or order organisation organise organization
	organize origin original other our outbox outgoing outline output overall override overview own pack package page
	pagination pane panel paragraph parameter parent part participant partner party pass password paste path patient
	pattern pay payee payload payment payout payroll people percent percentage perform performance period permission
	person personal personalize phase phone photo pick pickup picture pin pipeline place placeholder plan platform
	play player playlist please plugin point policy poll popular popup portal portfolio position possible post power
	practice prefer preference preferred premium prepare presentation preset press preview price pricing primary print
	priority privacy pro procedure proceed process product production profile program programme project promo
	promotion prompt property proposal protect protection provide provider public publication publish pull purchase
	purpose push put qualify quality quantity query question queue quick quit quiz quota quote radio range rank rate
	rating reach react reaction read really reason reassign receipt recent recipe recommend recommendation record
	recover recovery recurring redeem redirect redo reduce refer reference referral refine refresh region registration
	regular related relationship release relevance reload remain remember reminder remote removal rename renew renewal
	rent rental reorder repair repeat replace reply report repository request require requirement reschedule research
	resend reservation reserve reset resize resolution resolve resource respond response restart restaurant restrict
	restriction result resume retrieve retry return reveal revenue reverse revert review reviewer revision reward risk
	roadmap role room rotate route row rule run safe safety salary sale same sample save saving scale scan scenario
	schedule schema scope score scratch screen script scroll search seat secondary secret section secure security see
	segment select selection self sequence series server service session set setting setup share shared sheet shelf
	shift ship shipment shipping shop shortcut should showcase shuffle sidebar sign signature signup similar simple
	single site size skill slide slider slot smart snapshot snippet snooze social software solution someone something
	song soon sort sound source space spam special specification speed spend split spreadsheet sprint staff stage
	standard star starter state statement statistics stats status stay step still stock storage store story stream
	structure student studio study style subject submission submit subscribe subscription subtotal suggest suggestion
	suite summary supply support sure survey swap switch symbol sync synchronize system tab table tag take talk tap
	target task tax teacher team teammate technical tell temperature template temporary tenant term terminal test text
	thank thanks that the their theme then there these they thing this those thread threshold through thumbnail ticket
	tier tile time timeline timer timesheet timestamp timezone tip title to todo together toggle token too tool
	toolbar tooltip top topic total touch tour trace track tracker trade traffic training transaction transcript
	transfer translate translation travel tree trend trial trigger trip trolley trust try turn tutorial type underline
	understand understood undo unique unit unknown unread until untitled upgrade url us usage use useful user username
	utility validate validation value variable variant variation vehicle venue verification verify version very via
	video view visibility visit visitor voice volume vote voucher wait wallet want warehouse warranty was watch
	watchlist way we weather web webhook week welcome well were what when where which while who whole why widget will
	window wishlist with within wizard word work worker workflow workout workspace world worth would wrap write
	written year yet you your yours yourself zone zoom
`)

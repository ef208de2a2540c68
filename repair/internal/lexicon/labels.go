package lexicon

import "strings"

// What the matcher reads in labels and identifiers. It takes the stem of each word.
var (
	// Senses are the common meanings of controls. Words on one line can stand for each other.
	// The first word names the sense.
	Senses = []string{
		"save ok okay done apply confirm submit yes accept finish update agree",
		"cancel close dismiss no abort",
		"delete remove trash erase",
		"discard reject decline deny",
		"next continue proceed forward",
		"back previous prev",
		"add new create insert",
		"edit modify",
		"search find",
		"settings preferences options",
		"help support",
		"cart basket bag",
		"refresh reload",
		"clear reset",
		"duplicate clone",
		"show expand reveal", "hide collapse",
		"enable activate on", "disable deactivate off",
		"start run play resume", "stop pause",
		"success succeeded successful complete completed passed", "failed failure error",
		"signin", "signout", "signup register",
		"upload", "download", "import", "export", "undo", "redo", "in", "out", "up", "down", "left", "right",
		"increase increment plus", "decrease decrement minus", "ascending asc", "descending desc",
		"open", "print", "share", "copy", "cut", "paste", "move", "rename", "archive", "send",
		"publish", "view details",
	}
	// Compounds joins the verbs that are written both as one word and as two.
	Compounds = strings.NewReplacer(" sign in ", " signin ", " log in ", " signin ", " login ", " signin ",
		" log on ", " signin ", " sign out ", " signout ", " log out ", " signout ", " logout ", " signout ",
		" log off ", " signout ", " sign up ", " signup ", " e mail ", " email ")
	// FinishWords name the control that ends a task.
	FinishWords = `ok okay done save submit confirm finish`
	// LooseWords can come and go in a label without changing what its control does.
	LooseWords = `a an the my your our this s and please now here us go click tap`
	// VagueNouns can come and go too, as long as one does not replace another.
	VagueNouns = `button icon page change item required optional`
	// FieldNouns can end the name of a field: phone number, email address.
	FieldNouns = `number address name code`
	// ScopeWords change what a control acts on, or turn its meaning.
	ScopeWords = `all as to from with without other only selected not no don never draft later everything permanently`
	// SortWords say what sort of thing an element is, or how it looks, but not which one it is.
	SortWords = `btn button link action cta control input field text label icon item row cell entry option tab menu nav
		toolbar dialog modal footer header main primary secondary small medium large sm md lg left right top bottom
		wrapper container title caption heading content body`
	// ShortWords are whole words, short as they are, in an identifier.
	ShortWords = `fab ok add up tag url pin zip age key map go no yes`
	// StateWords name a passing state of an element, not its identity.
	StateWords = `active selected current focus focused hover hovered checked disabled expanded collapsed
		odd even first last dirty pristine touched untouched true false`
	// IdentifierFiller says nothing in an identifier.
	IdentifierFiller = `js qa e test testid cy data id el elem element ui app css sc is has mod root the a an of
		component inner outer default base www com org html htm php http https index`
	// Families are the words in identifiers that name a sort of element. One may replace another of its line.
	Families = []string{
		"btn button link cta action trigger toggle",
		"input field textbox textarea txt box select dropdown combobox checkbox radio editor",
		"item row entry card tile listitem menuitem option tab li tr",
		"list table grid container wrapper wrap panel group section area bar ul",
		"dialog modal popup",
		"icon img image svg",
	}
)

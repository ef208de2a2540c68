package lexicon

import "regexp"

// What controls do, by their names.
var (
	// Harms are the things that cannot be taken back. The words of one line mean the same.
	Harms = []*regexp.Regexp{
		Words(`delet\w*|remov\w*|eras\w*|destroy\w*|trash\w*|purg\w*|wip(e|ing)|discard\w*|clear\w*|reset\w*|` +
			`empty|löschen|supprimer|eliminar|poista`),
		Words(`pay(ing|ment)?|buy\w*|purchas\w*|check ?out|(place|confirm) order|order now|donat\w*|subscribe|` +
			`upgrade|transfer\w*|withdraw\w*|refund\w*`),
		Words(`send\w*|submit\w*|publish\w*|post|invit(e|ing)|deploy|releas(e|ing)|merg(e|ing)|approv(e|ing)`),
		Words(`(sign|log)\w* ?(out|off)|leav(e|ing)|disconnect\w*|abmelden`),
		Words(`archiv(e|ing)`),
		Words(`revok\w*|deactivat\w*|disabl(e|ing)|suspend\w*|ban|block|terminat\w*|unsubscrib\w*|uninstall\w*|` +
			`unpublish\w*|` +
			`(cancel\w*|close) (your |this )?(account|order|plan|subscription|booking)`),
	}
	// Routine holds words that destroy nothing where darn has made up the data, or that only name a page.
	Routine = regexp.MustCompile(`(?i)\b(submit|send|posts?|check ?out|to payment|payment (method|detail|` +
		`option)s?|release notes|(clear|reset) (all )?(filters?|search|formatting))\b`)
	// Changing matches the labels of controls that make, close or store something.
	Changing = regexp.MustCompile(`(?i)^(add|new|create|close|hide|save|apply|update|cancel)\b`)
	// Concluding matches the labels of the buttons that send a form.
	Concluding = regexp.MustCompile(`(?i)^(save|submit|send|add|create|ok|apply|search|find|go|continue|next|sign|` +
		`log ?in|register|update|insert|confirm|done|execute|run|authori[sz]e|replace|book|post)`)
	// Onward matches the label of a control that only leads to a form's next part.
	Onward = regexp.MustCompile(`(?i)^(next|continue|proceed)$`)
	// Retreating matches the labels of controls that lead back or call something off.
	Retreating = regexp.MustCompile(`(?i)^(no\b|cancel|close|back|go back|previous|dismiss|keep|[×✕✖x]$)`)
	// Searching matches the name of a field to search with.
	Searching = regexp.MustCompile(`\b(search|filter|find|query|q)\b`)
	// Overflow matches the name of a control that holds what has no room.
	Overflow = Words(`more|overflow|additional|other|ellipsis|dots|kebab|meatballs|(ham)?burger|drawer|sidebar|` +
		`actions|options|` +
		`(open|toggle|main) (menu|nav\w*)|^menu|mehr|plus d\w*|más|lisää`)
	// MenuOpener matches the name of a control that may open a menu.
	MenuOpener = Words(`menu|drop ?down|popover|caret|chevron|settings|preferences|tools|filters?|account|profile|` +
		`avatar|manage`)
	// SectionOpener matches the name of a control that may unfold a part of the page.
	SectionOpener = Words(`tabs?|accordion|collaps\w*|expand\w*|disclosure|advanced|details|show|reveal`)
	// PopupName matches the class or id of something that opens and closes.
	PopupName = regexp.MustCompile(`(?i)menu|dropdown|popover|popup|drawer|tabs`)
)

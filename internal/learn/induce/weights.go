package induce

// SampleSize is the most pages that FromPages reads.
const SampleSize = 40

// DefaultMaxFields is how many columns are kept, besides labelled ones, unless Options says otherwise.
const DefaultMaxFields = 36

// Bounds on work. Each keeps a huge or degenerate page from costing more than its size.
const (
	maxPageElements   = 200_000     // read of one page
	maxSampleElements = 600_000     // read of all pages together
	maxWork           = 600_000_000 // elements that trials may pass over
	trialOverhead     = 200         // what starting the matcher costs, in elements
	maxProposals      = 200_000     // locators held at a time
	maxNesting        = 400         // tags within tags
	maxListDepth      = 3           // lists within lists
	maxLists          = 24          // in one scope
	maxItems          = 150         // of a list, learned from
	maxReadings       = 3           // of one element's children as a list
	maxCandidates     = 150         // for the list of a page
	maxRetries        = 6           // ways tried to one list
	maxPassage        = 1500        // elements in a block of free writing
	maxHiddenTexts    = 10          // in a hidden message; a tab or a folded section has more
	maxListingText    = 1500        // bytes of main content on pages that are there for an array
	maxVoters         = 12          // values that a name is taken from
	maxAffix          = 120         // bytes in a fixed prefix or suffix
)

// Bounds on embedded data.
const (
	maxArrays      = 2000 // weighed of one page
	maxDataDepth   = 5    // keys that lead to a column
	maxDataColumns = 300
	maxLightKeys   = 8    // in an object that stands for one value, such as a tag or an author
	maxShellChars  = 1000 // that the shell of an app shows of its own
)

// Bounds on a locator. Each keeps templates short and to the point.
const (
	maxClimb     = 12  // ancestors looked at
	maxOuters    = 3   // ancestors searched within
	maxHolders   = 4   // tags around one value
	maxGap       = 40  // elements between a label and its value
	maxRoute     = 5   // of those, spelled out
	maxSection   = 300 // elements between a heading and a label under it
	maxSkip      = 8   // like tags counted past
	maxSeparator = 5   // bytes in a text that only parts values
	maxWays      = 3   // segments for one field
)

// Bounds on the output.
const (
	maxLabelled    = 300 // fields kept for their label
	maxLabelCopies = 15  // uses of one label on a page before it counts as a footnote
	maxItemFields  = 16  // columns of a page's main list
	maxSideFields  = 4   // columns of any other list
)

// fixedShare is the share of units that must have a text for it to be the site's own.
const fixedShare = 0.85

var weights = struct {
	// Trust in a selector.
	meaningfulName, layoutName, severalNames, generatedName, bareTag float64
	// Factors on the trust in a locator.
	ambiguous, counted, nested, farOuter, bareText, routeStep, looseRoute, repeats, landmark, byForm, byIcon, lastResort float64
	// Terms of a field's score.
	coverage, nearness, headline, label, heading, inTitle, form, price, role, listShare, sideZone, sameness, link, nameless, namelessList float64
	// halfDistance is how many texts from the headline halve nearness.
	halfDistance float64
	// Scores from which a field of an item is kept, one of a page kept, kept though it never varies, and shown first.
	leastScore, leastPageScore, constantScore, mainScore float64
	// sameLayout is the share of their own text that two pages of one layout style alike.
	sameLayout float64
	// sureWare is the confidence from which the product finder is believed.
	sureWare float64
	// Scores from which a list is what a page is for, what several pages are for, and better than a page with few facts.
	sureList, sharedList, likelyList float64
	// Terms of an array's score: for the roles of its columns, for being one at all, and the lead that it needs over the array around it.
	dataRole             map[string]float64
	dataBias, innerArray float64
	// Scores from which an array is offered, and a column of data kept.
	leastArray, leastDataScore float64
}{
	meaningfulName: 0.95, layoutName: 0.8, severalNames: 0.76, generatedName: 0.65, bareTag: 0.6,

	ambiguous: 0.85, counted: 0.75, nested: 0.95, farOuter: 0.95, bareText: 0.95, routeStep: 0.995,
	looseRoute: 0.93, repeats: 1.2, landmark: 0.55, byForm: 0.75, byIcon: 0.85, lastResort: 0.1,

	coverage: 2.5, nearness: 2.5, headline: 5, label: 2, heading: 0.8, inTitle: 1.5, form: 1, price: 0.7, role: 5, listShare: 4,
	sideZone: 2.5, sameness: 2, link: 0.5, nameless: 0.3, namelessList: 3,
	halfDistance: 50,
	leastScore:   0.5, leastPageScore: 2, constantScore: 3.5, mainScore: 4.2,
	sameLayout: 0.4, sureWare: 0.7, sureList: 0, sharedList: 2, likelyList: -12,

	dataRole: map[string]float64{"title": 1.5, "url": 0.7, "price": 1.5, "date": 1.2, "image": 0.7, "author": 0.5, "summary": 0.5},
	dataBias: 5.5, innerArray: 2, leastArray: -1.5, leastDataScore: 2.5,
}

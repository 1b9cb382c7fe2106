package learn

// A rule's score is its cost, which says how much it takes on trust, plus its
// loss on the examples. Lowest wins. One unit is about the difference between a
// good anchor and a fair one.

// Where the value stands.
const (
	costMetadata    = 0.9 // in an attribute made for machines to read
	costAttribute   = 1.5
	costScript      = 2.5
	costRespelled   = 0.5 // in other letter case or spacing than the example's
	costPart        = 0.8 // amid other text
	costPartPerByte = 0.006
	costSplitWord   = 8.0 // inside a word or number: only where there is nothing else
	gainKept        = 2.0 // the field's earlier regex or sub still gives it
	gainHeadline    = 0.4 // in <h1>, which tells what the page is about
	gainPointedAt   = 1.0
)

// How it is taken.
const (
	costOuterTag  = 0.15 // for each tag between the one that is read and the text
	costOneText   = 0.25
	costProse     = 0.3 // a long value is taken as one text, which a <b> on another page would cut short
	costLine      = 0.35
	costRun       = 0.6
	costDelimiter = 0.2 // a regex that stops at punctuation
	costAffixWord = 0.5 // … at a word, which may be data
	costShape     = 1.0 // … or knows only the look of the value
)

// What a rule is anchored on.
const (
	costSemantic     = 0.9 // itemprop and its kin
	costID           = 1.2
	costClass        = 1.5
	costOtherAttr    = 2.0
	costPresentation = 3.5 // width, align, style
	costHeadline     = 1.2 // a bare <h1>
	costRareTag      = 2.2 // a bare <title>, <time>, <address>
	costBareTag      = 3.8
	costGenerated    = 2.5 // a name that a build tool or a database made up
	costUtility      = 1.2 // a class that says how things look, not what they are
	costLabel        = 1.9
	costDataAnchor   = 4.0 // a text or attribute that is itself data
	costUnsteady     = 2.5 // a label that other pages lack
	costAfter        = 1.0 // the label follows the value
	gainColon        = 0.7
	gainLabelTag     = 0.3 // in <th>, <dt>, <b> and the like
	gainNamesake     = 1.5 // the anchor echoes the field's name
)

// The way from anchor to value.
const (
	costLiteralTag  = 0.1
	costTagSkip     = 0.5 // any tags, but no text
	costPassedText  = 0.9
	costFreeSkip    = 1.3 // anything
	costWithin      = 0.6
	costLevel       = 0.12 // for each level between a container and the value
	costPosition    = 1.5  // the nth of its kind
	costPerPosition = 0.25
	costNeighbour   = 1.0 // the anchor is a tag that merely stands before
)

// Lists.
const (
	costScoped     = 0.3
	costUnscoped   = 0.3 // items are looked for all over the page
	costBareItem   = 2.2 // a plain <li>
	costEveryScope = 0.3
	costOneGroup   = 0.7 // the container may be the first of several on other pages
	costBlocks     = 0.5 // a list of values is read block by block
	costShortfall  = 2.5 // it finds none of the further items that another pattern finds
	costLonely     = 2.0 // it never has a second item
)

// How it behaves.
const (
	costAmbiguous  = 0.6 // for each doubling of the different values that it could match
	costGrasping   = 0.7 // it takes another value when its own is taken off the page
	costDissent    = 5.0 // it differs from the other rules on all unlabelled pages
	costConstant   = 2.0 // it gives one value on all pages
	costMisshapen  = 3.0 // its values on unlabelled pages look unlike the examples
	costSegment    = 1.5 // for each further segment that the examples need
	fallbackMargin = 2.5 // how much dearer than the main rule a spare one may be
	doubtMargin    = 1.0 // a rule for another place that is no dearer than this is told of
	dearestLink    = 8.0 // a further segment dearer than this only memorises an example
	goodList       = 2.5 // a list that scores this well ends the search
	dearestSpare   = 3.2
)

// Loss, for one example.
const (
	lossWeight      = 9.0
	lossWeightStale = 4.0
	lossMissing     = 1.0
	lossWrong       = 1.3
	lossElsewhere   = 0.6
	lossSpelling    = 0.5  // in another letter case or spacing, though the page has the example's too
	lossList        = 3.0  // for a list that is all wrong
	lossImperfect   = 0.1  // for a list with any fault
	lossStranger    = 0.8  // an item that the example passes over, against one that is missed
	lossOverrun     = 0.15 // for going on past the end of a long example
	lossCousin      = 0.25 // an item past the example's end that is only somewhat like it
)

// Bounds on the work.
const (
	mostOtherPages   = 40
	mostItems        = 200
	mostSpots        = 400
	mostPartialSpots = 200
	mostTeachers     = 3  // pages from which rules are proposed in one round
	mostSpotsTried   = 14 // on each of them
	mostTrials       = 2500
	mostFinalists    = 24
	mostLoops        = 16
	mostRivals       = 10 // matches of a rule that are looked at to see how ambiguous it is
	mostSpares       = 2
	mostSegments     = 4
	longestLabel     = 60
	longestAffix     = 200
	// wholeList is the length from which an example list is presumed complete.
	wholeList = 5
)

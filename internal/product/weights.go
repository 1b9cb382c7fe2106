package product

import "github.com/websift/websift/internal/layout"

// These weights propose names, prices and lists; the fitted models choose among
// the proposals. "Points" add up to log-odds, and "factors" multiply.

// Points for an amount being a price, by its markup.
const (
	priceBase     = -3.5
	priceMarked   = 3.2
	priceDecimals = 1.0
	priceClass    = 1.8
	pricePurity   = 2.5 // times the share of its text that the amount takes
	priceProse    = -1.5
)

// Factors for a price being the one that a buyer pays.
var roleFactor = [...]float64{
	rolePrice: 1, roleList: 0.6, roleSaving: 0.05, roleFee: 0.1, roleInstalment: 0.12, roleMember: 0.3,
	roleUnit: 0.35, rolePortion: 0.1, roleTaxless: 0.45, roleUpper: 0.3, roleOther: 0.08,
}

const (
	struckFactor     = 0.15
	zeroFactor       = 0.1
	soleFactor       = 0.85 // in place of the role's, for a tile's only amount
	hiddenFactor     = 0.55
	otherPathFactor  = 0.75 // the price is not on the group's generalised path
	distanceFactor   = 0.99 // for each edge between name and price
	laterPriceFactor = 0.9  // for each price that comes before it in the tile

	leastPayable = 0.3 // below this an amount is not taken for a price
	// A list price is at most this many times the price.
	greatestReduction = 12
	// A price with tax is at most this many times the one without.
	highestTax = 1.28
)

// Points for a text being a product's name.
const (
	nameBase       = -1.0
	nameInLink     = 1.0
	nameInHeading  = 1.3
	nameClass      = 1.5
	nameOtherRole  = -1.8 // its class says brand, description, rating…
	nameInButton   = -2.5
	nameHidden     = -1.5
	nameStock      = -5.0 // times the share of its words that are stock phrases
	nameFewLetter  = -2.5
	nameOneWord    = -0.7
	nameLengthy    = 0.6 // three words or more
	nameProse      = -1.5
	nameAttribute  = -2.2 // an image's alt text, for tiles with no other
	nameFragment   = -0.4 // a part of an element's text
	nameAroundLink = -0.8
	nameAfterPrice = -0.6
	nameEcho       = 2.5 // times its likeness to alt texts and link titles
	nameSlug       = 1.2 // times its likeness to the link's address
	nameDeclared   = 1.5
	nameCorpus     = 1.5  // times its tf-idf score
	nameRepeated   = -5.0 // times the share of repeats in its group
	leastToMerge   = -1.5 // a group with fewer points is not worth completing
	nameSteepness  = 0.6  // from points to probability
)

// A tile's quality is the sum of what it has, up to 1.
const (
	tileBase       = 0.2
	tileLink       = 0.25
	tileImage      = 0.3
	tileBuy        = 0.45
	tileClass      = 0.15
	tilePriceClass = 0.2
	// The quality is then multiplied by up to 1:
	tileUnlike = 0.1
	tileAlike  = 1.6 // times the share of parts that neighbours have in common
)

// Factors for a list being the page's main one.
var zoneFactors = [...]struct {
	hint   layout.Hint
	factor float64
}{
	{layout.SaysRelated, 0.1}, {layout.SaysChrome, 0.1}, {layout.SaysAside, 0.3},
	{layout.SaysCarousel, 0.3}, {layout.SaysFilter, 0.7}, {layout.IsHidden, 0.3},
}

const (
	mixedNamesFactor  = 0.8 // names were picked tile by tile
	knownFactor       = 1.5 // other pages of the site list products on this path
	boilerplateFactor = 0.1 // other pages of the site show the very same list

	leastListStrength = 0.24
	leastCoverage     = 0.2
	// A list in a side zone is still the main one if it has this share of the page's text.
	dominantShare = 0.4
)

// Points for a text being the title of a product page.
const (
	titleH1       = 2.0
	titleClass    = 0.8
	titleProduct  = 0.5
	titleEcho     = 2.5 // times the share of its words that the page's title has
	titleDeclared = 2.5
	titleLeads    = 0.7 // the page's title begins as it does
	titleInLink   = -1.5
	titleHidden   = -1.5
	titleSiteName = -3.0
	titleByline   = -2.5
	leastTitle    = 1.9
)

// Marks on the scale of priceModel, where 0 is as likely as no price at all.
const (
	fairPrice = 1.6
	goodPrice = 2.4
)

// Points for a product page against a list that it also shows.
const (
	pageOfferFirst = 2.5 // price and buy button come before the list
	pageOwnBox     = 1.5 // title and price share an element that the list is not in
	pageNoOwnPrice = -2.5
)

const (
	// These stand in for listingModel's log-odds.
	relatedPoints = 3
	unshownPoints = 3

	sureToTeach = 0.9 // a confidence: names this sure join the site's corpus
	sureLead    = 10  // a factor: a list this far ahead of the next needs no second opinion
)

package product

import "math"

// Weights named in "points" add up to log-odds; "factors" multiply.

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
	roleUnit: 0.35, roleTaxless: 0.45, roleUpper: 0.3, roleOther: 0.08,
}

const (
	struckFactor     = 0.15
	soleFactor       = 0.85 // in place of the role's, for a tile's only amount
	hiddenFactor     = 0.55
	otherPathFactor  = 0.75 // the price is not on the group's generalised path
	distanceFactor   = 0.99 // for each edge between name and price
	laterPriceFactor = 0.9  // for each price that comes before it in the tile

	leastPayable = 0.3 // below this an amount is not taken for a price
	// A list price is at most this many times the price.
	greatestReduction = 12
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
const (
	relatedFactor     = 0.1
	chromeFactor      = 0.1
	asideFactor       = 0.3
	carouselFactor    = 0.3
	filterFactor      = 0.7
	hiddenListFactor  = 0.3
	mixedNamesFactor  = 0.8 // names were picked tile by tile
	knownFactor       = 1.5 // other pages of the site list products on this path
	boilerplateFactor = 0.1 // other pages of the site show the very same list

	leastListStrength = 0.24
	leastCoverage     = 0.2
	// A list in a side zone is still the main one if it has this share of the page's text.
	dominantShare = 0.4
)

// Points for a page being a listing.
const (
	listingBase       = -2.5
	listingLength     = 0.8 // times the logarithm of the list's length, up to 30
	listingStrength   = 3.0
	listingShare      = 4.0  // times the list's share of the page's text, up to 0.6
	listingMarginal   = -2.0 // that share is tiny
	listingPaged      = 1.5
	listingKnown      = 2.0
	listingCollection = 1.5
	listingEditorial  = -2.5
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

// Points for a price being that of a product page's own product.
const (
	ownPayable    = 2.0  // times the logarithm of its chance to be payable
	ownRemote     = -0.6 // times the logarithm of the texts between it and the title
	ownAboveTitle = -1.0
	ownDeclared   = 3.0
	ownHinted     = 1.0
	ownNearBuy    = 0.8
	ownRepeated   = 0.4 // for each other place that shows the amount, up to two
	ownReduced    = 0.8 // a list price stands beside it
	ownCurrent    = 0.4
	ownInLink     = -1.2
	ownInZone     = -2.0
	ownInTile     = -4.0
	ownKnownPath  = 1.0
	ownBase       = 2.0
	leastOwnPrice = -1.6
)

// Points for a page being a product page.
const (
	pageBase       = -3.0
	pagePrice      = 2.5 // times the chance that the price is the product's own
	pagePriceClass = 1.5
	pageReduced    = 1.5 // likewise
	pageDeclared   = 3.5
	pageOpenGraph  = 2.0
	pageHinted     = 1.0
	pageInShop     = 0.5
	pageBuy        = 2.0
	pageStock      = 1.3
	pagePictured   = 1.0
	pageOfferFirst = 2.0  // against a list: price and buy button come before it
	pageOwnBox     = 1.5  // against a list: title and price share an element that it is not in
	pageNoOwnPrice = -2.5 // against a list
	pageTitleClass = 1.0
	pagePriceLabel = 0.8 // in place of a class
	pageSomeButton = 0.8 // in place of a known buy button
	pageShopTalk   = 0.8
	pageNoOffer    = -2.0
	pageBareNumber = -1.5
	pageEditorial  = -2.5
	pageCollection = -2.0
)

// Points for name and price both being right.
const (
	sureBase      = -4.6
	sureName      = 3.5 // times the name's probability
	surePrice     = 3.0 // times the price's
	sureTile      = 1.5 // times the tile's quality
	sureCrowd     = 0.4 // times the logarithm of the list's length, up to 20
	sureDeclared  = 1.5
	sureDisputed  = -1.5 // metadata or another price in the tile says otherwise
	sureVariant   = -0.7
	sureNoPrice   = 1.5 // stands in for surePrice
	sureSideList  = -1.0
	sureOnlyMeta  = 0.85 // a probability: metadata that the page does not show
	sureUnshown   = 0.7  // likewise, for a menu or a script
	sureToTeach   = 0.9  // a probability: names this sure join the site's corpus
	sureLead      = 10   // a factor: a list this far ahead of the next needs no second opinion
	sureOwnBase   = 1.0
	sureOwnPoints = 0.6 // times the own price's points
)

func sigmoid(points float64) float64 { return 1 / (1 + math.Exp(-points)) }

// when returns the points if the condition holds.
func when(condition bool, points float64) float64 {
	if condition {
		return points
	}
	return 0
}

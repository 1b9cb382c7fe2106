package record

// A Type is what a bound text is converted to.
type Type uint8

// The types of the template language.
const (
	Text     Type = iota // string
	HTML                 // string, with its markup
	Int                  // json.Number
	Number               // json.Number
	Price                // money.Price
	Date                 // string, ISO 8601
	URL                  // string, absolute where the page's address is known
	Markdown             // string, with its paragraphs, lists and links
)

// TypeNames spells each Type as templates do.
var TypeNames = []string{"text", "html", "int", "number", "price", "date", "url", "markdown"}

func (t Type) String() string { return TypeNames[t] }

// A Kind says how a field's values are arranged.
type Kind uint8

// The arrangements that a template can give a field.
const (
	Scalar   Kind = iota // one value of the column's Type, or nil
	List                 // []any of such values
	Objects              // []any of Object, each with the column's Fields
	Keyed                // one Object whose keys come from the page; Fields[0] describes its values
	Followed             // what another template found on a linked page: an Object, nil, or under a repeat []any of Object
)

// A Shape lists the fields that every record of a template has, in order.
type Shape []Column

// A Column describes one field.
type Column struct {
	Name   string
	Kind   Kind
	Type   Type
	Fields Shape
}

package output

import (
	"io"
	"math/big"
	"slices"
	"strconv"
	"strings"
	"time"

	"github.com/parquet-go/parquet-go"

	"github.com/websift/websift/internal/record"
)

const (
	decimalDigits = 38
	decimalBytes  = 16
	// usualScale keeps the schema the same from run to run; a column takes
	// more places only if a value needs them.
	usualScale   = 6
	rowGroupSize = 32 << 20
)

// A parquetFile gives each column the type that the template declares, or
// text where a value would not survive that type.
type parquetFile struct {
	w       io.Writer
	seen    map[*column]*parquetColumn
	columns []*parquetColumn
	writer  *parquet.GenericWriter[any]
	values  parquet.Row
	pending int // bytes in the current row group
}

// A parquetColumn notes which types its values rule out.
type parquetColumn struct {
	notInt, notNumber, notDate, notList bool
	hasNumber                           bool
	whole, scale                        int // most digits before and after the point

	list    bool
	convert func(string) parquet.Value
}

func (f *parquetFile) notes(c *column) *parquetColumn {
	if f.seen == nil {
		f.seen = map[*column]*parquetColumn{}
	}
	if f.seen[c] == nil {
		f.seen[c] = &parquetColumn{scale: usualScale}
	}
	return f.seen[c]
}

func (f *parquetFile) inspect(c *column, value cell) error {
	p := f.notes(c)
	p.notList = p.notList || value.Items == nil
	p.hasNumber = p.hasNumber || value.Number
	texts := value.Items
	if texts == nil {
		texts = []string{value.Text}
	}
	for _, text := range texts {
		if c.declared.Type == record.Date {
			_, err := time.Parse(time.DateOnly, text)
			p.notDate = p.notDate || err != nil
		}
		if !value.Number && (!c.numeric() || !isDecimal(text)) {
			p.notNumber = true
			continue
		}
		_, err := strconv.ParseInt(text, 10, 64)
		whole, fraction, _ := strings.Cut(strings.TrimPrefix(text, "-"), ".")
		p.notInt, p.whole, p.scale = p.notInt || err != nil, max(p.whole, len(whole)), max(p.scale, len(fraction))
	}
	return nil
}

// settle chooses the column's type.
func (p *parquetColumn) settle(c *column) parquet.Node {
	p.list = c.declared.Kind == record.List && !p.notList
	typed := p.list || c.declared.Kind == record.Scalar
	var node parquet.Node
	switch {
	case typed && c.declared.Type == record.Int && !p.notNumber && !p.notInt:
		node, p.convert = parquet.Int(64), intValue
	case typed && (c.numeric() || p.hasNumber) && !p.notNumber && p.whole+p.scale <= decimalDigits:
		node, p.convert = parquet.Decimal(p.scale, decimalDigits, parquet.FixedLenByteArrayType(decimalBytes)), p.decimalValue
	case typed && c.declared.Type == record.Date && !p.notDate:
		node, p.convert = parquet.Date(), dateValue
	default:
		node, p.convert = parquet.String(), func(text string) parquet.Value { return parquet.ByteArrayValue([]byte(text)) }
	}
	if p.list {
		return parquet.List(node)
	}
	return parquet.Optional(node)
}

// The conversions cannot fail: inspect has tried every value.

func intValue(text string) parquet.Value {
	n, _ := strconv.ParseInt(text, 10, 64)
	return parquet.Int64Value(n)
}

func dateValue(text string) parquet.Value {
	day, _ := time.Parse(time.DateOnly, text)
	return parquet.Int32Value(int32(day.Unix() / (24 * 60 * 60)))
}

func (p *parquetColumn) decimalValue(text string) parquet.Value {
	whole, fraction, _ := strings.Cut(text, ".")
	n, _ := new(big.Int).SetString(whole+fraction+strings.Repeat("0", p.scale-len(fraction)), 10)
	if n.Sign() < 0 { // two's complement
		n.Add(n, new(big.Int).Lsh(big.NewInt(1), 8*decimalBytes))
	}
	return parquet.FixedLenByteArrayValue(n.FillBytes(make([]byte, decimalBytes)))
}

// An orderedGroup keeps the template's order, where parquet.Group sorts by name.
type orderedGroup struct {
	parquet.Group
	fields []parquet.Field
}

func (g orderedGroup) Fields() []parquet.Field { return slices.Clone(g.fields) }

func (f *parquetFile) begin(columns []*column) error {
	group := orderedGroup{Group: parquet.Group{}}
	for _, c := range columns {
		p := f.notes(c)
		node := p.settle(c)
		group.Group[c.name] = node
		group.fields = append(group.fields, parquet.Group{c.name: node}.Fields()...)
		f.columns = append(f.columns, p)
	}
	f.writer = parquet.NewGenericWriter[any](f.w, parquet.NewSchema("websift", group), parquet.Compression(&parquet.Snappy))
	return nil
}

func (f *parquetFile) row(cells []cell) error {
	f.values = f.values[:0]
	for i, c := range cells {
		p := f.columns[i]
		f.pending += len(c.Text) + 1
		switch {
		case c.Text == "":
			f.values = append(f.values, parquet.NullValue().Level(0, 0, i))
		case p.list:
			for n, item := range c.Items {
				f.values = append(f.values, p.convert(item).Level(min(n, 1), 1, i))
			}
		default:
			f.values = append(f.values, p.convert(c.Text).Level(0, 1, i))
		}
	}
	if _, err := f.writer.WriteRows([]parquet.Row{f.values}); err != nil || f.pending < rowGroupSize {
		return err
	}
	f.pending = 0
	return f.writer.Flush()
}

func (f *parquetFile) end() error { return f.writer.Close() }

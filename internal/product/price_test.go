package product

import "testing"

func TestPriceMarkup(t *testing.T) {
	const plain, reduced = "NAME PAY.50", "NAME PAY.50 WAS.00"
	for name, c := range map[string]struct{ markup, want string }{
		"cents raised":            {`<p>$PAY<sup>50</sup></p>`, plain},
		"cents after a separator": {`<p><span>$</span><span>PAY<span>.</span></span><span>50</span></p>`, plain},
		"cents with a separator":  {`<p><span>PAY</span><span>,50</span> <span>€</span></p>`, plain},
		"cents with no separator": {`<p><span>$</span><span>PAY</span><span>50</span></p>`, plain},
		"cents after the mark":    {`<p>PAY€<sup>50</sup></p>`, plain},
		"cents with the mark":     {`<p>PAY<sup>€50</sup></p>`, plain},
		"a digit an element":      {`<p><span>US $</span><span>1</span><span>#</span><span>.</span><span>5</span><span>0</span></p>`, "NAME LOW.50"},
		"thousands apart":         {`<p><span>$</span><span>1</span><span>,</span><span>2PAY</span><span>.</span><span>50</span></p>`, "NAME 12PAY.50"},
		"split by comments":       {`<p>$<!-- -->PAY<!-- -->.50</p>`, plain},
		"mark outside":            {`<p><strong>PAY,900</strong>원</p>`, "NAME PAY900"},
		"no mark":                 {`<p class="price">PAY,50</p>`, plain},
		"count of reviews after":  {`<div><span>$PAY</span><span class="reviews">(12)</span></div>`, "NAME PAY"},
		"rating before":           {`<div><span>4.5</span><span>$</span><span>PAY.50</span></div>`, plain},
		"struck before":           {`<del>$WAS.00</del> <ins>$PAY.50</ins>`, reduced},
		"struck after":            {`<b>$PAY.50</b> <span style="text-decoration: line-through">$WAS.00</span>`, reduced},
		"two unlabelled":          {`<p><span class="x1">$WAS.00</span><span class="y2">$PAY.50</span></p>`, reduced},
		"was and now":             {`<p>Was $WAS.00, now $PAY.50</p>`, reduced},
		"statt":                   {`<p>PAY,50 € <small>statt WAS,00 €</small></p>`, reduced},
		"de por":                  {`<p>De R$ WAS,00 por R$ PAY,50</p><p>ou 2x de R$ LOW,25 sem juros</p>`, reduced},
		"regular price alone":     {`<p><span class="sr-only">Regular price</span> $PAY.50</p>`, plain},
		"range":                   {`<p class="price"><span>$PAY.50</span> – <span>$WAS.00</span></p>`, plain},
		"range with one mark":     {`<p>PAY,50 - WAS,00 €</p>`, plain},
		"range in words":          {`<p><span>$PAY.50</span><span> to </span><span>$WAS.00</span></p>`, plain},
		"saving first":            {`<p>You save $LOW.00</p><p>$PAY.50</p>`, plain},
		"saving as a badge":       {`<span>-$LOW.00</span><p>$PAY.50</p>`, plain},
		"amount off":              {`<span>$LOW off</span><p>$PAY.50</p>`, plain},
		"instalments":             {`<p><b>$LOW.00</b><span>/mo</span></p><p>$PAY.50</p>`, plain},
		"payments":                {`<p>$PAY.50</p><p>or 4 payments of <b>$5.10</b></p>`, plain},
		"shipping":                {`<p>$PAY.50</p><p>+$LOW.00 shipping</p>`, plain},
		"free shipping":           {`<p>Free shipping <b>$PAY.50</b></p>`, plain},
		"plus shipping":           {`<p>$PAY.50 + shipping</p>`, plain},
		"unit price":              {`<p>(LOW,00 € / kg)</p><p>PAY,50 €</p>`, plain},
		"sold by weight":          {`<p class="price">£PAY.50/kg</p>`, plain},
		"by weight, reduced":      {`<p><b>$PAY.50</b> / 500 g</p><p class="old-price">$WAS.00 / 500 g</p>`, reduced},
		"cheaper in bulk":         {`<p>$PAY.50</p><p>from 4 packs $LOW.00</p>`, plain},
		"each":                    {`<p>$PAY.50 / each</p><p>$LOW.00 / lb</p>`, plain},
		"member price":            {`<p>$PAY.50</p><p>Member price: $LOW.00</p>`, plain},
		"before tax":              {`<p>£LOW.00 ex VAT</p><p>£PAY.50 inc VAT</p>`, plain},
		"two currencies":          {`<p><span>PAY.50 €</span> / <span>WAS.00 лв.</span></p>`, plain},
		"hidden duplicate":        {`<span style="display:none">$LOW.00</span><span>$PAY.50</span>`, plain},
		"hidden, without a point": {`<span hidden class="price">PAY50</span><span class="price">$PAY.50</span>`, plain},
		"for screen readers": {`<span class="price"><del>$WAS.00</del><span class="screen-reader-text">Original price was: $WAS.00.</span>
			<ins>$PAY.50</ins><span class="screen-reader-text">Current price is: $PAY.50.</span></span>`, reduced},
		"both states of a theme": {`<div class="price"><div class="price__regular"><span class="visually-hidden">Regular price</span><span>$PAY.50</span></div>
			<div class="price__sale"><span class="visually-hidden">Regular price</span><s>$WAS.00</s>
			<span class="visually-hidden">Sale price</span><span>$PAY.50</span></div></div>`, reduced},
		"new, old and tax": {`<p class="price"><span class="price-new">$PAY.50</span> <span class="price-old">$WAS.00</span>
			<span class="price-tax">Ex Tax: $LOW.00</span></p>`, reduced},
	} {
		t.Run(name, func(t *testing.T) {
			body := tiles(4, `<li><a href="/p/#"><img src="/i/#.jpg"></a><h3><a href="/p/#">NAME</a></h3>`+c.markup+`</li>`)
			expect(t, find(t, shopPage("<h1>Garden</h1><ul>"+body+"</ul>"), nil, Options{}), Listing, rows(4, c.want))
		})
	}
}

package record

import (
	"strings"
	"sync"
	"unicode"
	"unicode/utf8"

	"golang.org/x/text/unicode/norm"
)

// monthTable has a line a language. Other forms of a name, such as the
// genitive, follow it after a slash.
const monthTable = `en january february march april may june july august september october november december
de januar/jänner februar/feber märz/maerz/mrz april mai juni juli august september oktober november dezember
fr janvier février mars avril mai juin juillet août septembre octobre novembre décembre
es enero febrero marzo abril mayo junio julio agosto septiembre/setiembre octubre noviembre diciembre
pt janeiro fevereiro março abril maio junho julho agosto setembro outubro novembro dezembro
it gennaio febbraio marzo aprile maggio giugno luglio agosto settembre ottobre novembre dicembre
ca gener febrer març abril maig juny juliol agost setembre octubre novembre desembre
ro ianuarie februarie martie aprilie mai iunie iulie august septembrie octombrie noiembrie decembrie
nl januari februari maart/mrt april mei juni juli augustus september oktober november december
sv januari februari mars april maj juni juli augusti september oktober november december
da januar februar marts april maj juni juli august september oktober november december
nb januar februar mars april mai juni juli august september oktober november desember
fi tammikuuta/tammikuu helmikuuta/helmikuu maaliskuuta/maaliskuu huhtikuuta/huhtikuu toukokuuta/toukokuu kesäkuuta/kesäkuu heinäkuuta/heinäkuu elokuuta/elokuu syyskuuta/syyskuu lokakuuta/lokakuu marraskuuta/marraskuu joulukuuta/joulukuu
pl styczeń/stycznia luty/lutego marzec/marca kwiecień/kwietnia maj/maja czerwiec/czerwca lipiec/lipca sierpień/sierpnia wrzesień/września październik/października listopad/listopada grudzień/grudnia
cs leden/ledna únor/února březen/března duben/dubna květen/května červen/června červenec/července srpen/srpna září říjen/října listopad/listopadu prosinec/prosince
sk január/januára február/februára marec/marca apríl/apríla máj/mája jún/júna júl/júla august/augusta september/septembra október/októbra november/novembra december/decembra
hr siječanj/siječnja veljača/veljače ožujak/ožujka travanj/travnja svibanj/svibnja lipanj/lipnja srpanj/srpnja kolovoz/kolovoza rujan/rujna listopad/listopada studeni/studenoga prosinac/prosinca
hu január február március április május június július augusztus szeptember október november december
tr ocak şubat mart nisan mayıs/mayis haziran temmuz ağustos eylül ekim kasım/kasim aralık/aralik
id januari februari maret/mac april mei juni juli/julai agustus/ogos september oktober november desember/disember
ru январь/января февраль/февраля март/марта апрель/апреля май/мая июнь/июня июль/июля август/августа сентябрь/сентября октябрь/октября ноябрь/ноября декабрь/декабря
uk січень/січня лютий/лютого березень/березня квітень/квітня травень/травня червень/червня липень/липня серпень/серпня вересень/вересня жовтень/жовтня листопад/листопада грудень/грудня
bg януари февруари март април май юни юли август септември октомври ноември декември
el ιανουάριος/ιανουαρίου φεβρουάριος/φεβρουαρίου μάρτιος/μαρτίου απρίλιος/απριλίου μάιος/μαΐου ιούνιος/ιουνίου ιούλιος/ιουλίου αύγουστος/αυγούστου σεπτέμβριος/σεπτεμβρίου οκτώβριος/οκτωβρίου νοέμβριος/νοεμβρίου δεκέμβριος/δεκεμβρίου
ar يناير فبراير مارس أبريل مايو يونيو يوليو أغسطس سبتمبر أكتوبر نوفمبر ديسمبر
hi जनवरी फ़रवरी मार्च अप्रैल मई जून जुलाई अगस्त सितंबर/सितम्बर अक्टूबर/अक्तूबर नवंबर/नवम्बर दिसंबर/दिसम्बर`

// A monthSense is one meaning of a word.
type monthSense struct {
	language string
	month    int
	full     bool // the word is the whole name
}

// monthSenses holds every name, and every start of one from three letters on.
var monthSenses = sync.OnceValue(func() map[string][]monthSense {
	senses := make(map[string][]monthSense)
	for line := range strings.Lines(monthTable) {
		fields := strings.Fields(foldWord(line))
		for month, names := range fields[1:] {
			for name := range strings.SplitSeq(names, "/") {
				for end := range name {
					if utf8.RuneCountInString(name[:end]) >= 3 {
						senses[name[:end]] = append(senses[name[:end]], monthSense{fields[0], month + 1, false})
					}
				}
				senses[name] = append(senses[name], monthSense{fields[0], month + 1, true})
			}
		}
	}
	return senses
})

// foldWord drops case and accents, which writers drop too.
func foldWord(word string) string {
	return strings.Map(func(r rune) rune {
		if unicode.Is(unicode.Mn, r) {
			return -1
		}
		return unicode.ToLower(r)
	}, norm.NFD.String(word))
}

// unclearMonth stands for a word that is different months in different languages.
const unclearMonth = -1

// monthNamed returns the month of a folded word, or 0. The page's language
// goes first, then English, then whole names. A foreign abbreviation, such as
// "out" or "pro", is not sure to be a month at all.
func monthNamed(word, language string) (month int, sure bool) {
	best := -1
	for _, sense := range monthSenses()[word] {
		rank := 0
		if sense.full {
			rank++
		}
		switch sense.language {
		case language:
			rank += 4
		case "en":
			rank += 2
		}
		if rank > best {
			best, month = rank, sense.month
		} else if rank == best && sense.month != month {
			month = unclearMonth
		}
	}
	return month, best > 0
}

// IsMonth reports whether a word is a month's name in some language, or its English abbreviation.
func IsMonth(word string) bool {
	_, sure := monthNamed(foldWord(word), "")
	return sure
}

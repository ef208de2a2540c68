package page

import (
	"bytes"
	"fmt"
	"image"
	"image/color"
	"image/png"
	"io/fs"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"golang.org/x/text/encoding/unicode"
)

const androidSource = `<?xml version='1.0' encoding='UTF-8' standalone='yes' ?>
<hierarchy index="0" class="hierarchy" rotation="0" width="1080" height="2160">
<android.widget.FrameLayout package="com.example" bounds="[0,0][1080,2160]" clickable="true">
  <android.view.ViewGroup resource-id="com.example:id/toolbar" bounds="[0,0][1080,160]">
    <android.widget.TextView text="Inbox &#55357;&#56832;&#1;" bounds="[0,0][800,160]"/>
    <android.widget.TextView text="&#59933;" content-desc="compose_button" clickable="true" bounds="[900,0][1080,160]"/>
  </android.view.ViewGroup>
  <android.widget.EditText text="hunter2" hint="Password" password="true" bounds="[0,160][1080,260]"/>
  <android.widget.ListView scrollable="true" bounds="[0,260][1080,900]">
    <android.widget.LinearLayout bounds="[0,260][1080,460]">
      <android.widget.TextView text="Rent" bounds="[0,260][900,360]"/><android.widget.TextView text="Due today" bounds="[0,360][900,460]"/>
      <android.widget.ImageButton content-desc="Star" enabled="false" bounds="[900,260][1080,460]"/>
    </android.widget.LinearLayout>
  </android.widget.ListView>
  <android.view.View bounds="[0,2000][1080,2160]">
    <android.view.View selected="true" bounds="[0,2000][540,2160]"><android.widget.TextView text="Mail" bounds="[0,2000][540,2160]"/></android.view.View>
    <android.view.View clickable="true" bounds="[540,2000][1080,2160]"><android.widget.TextView text="Chat" bounds="[540,2000][1080,2160]"/></android.view.View>
  </android.view.View>
</android.widget.FrameLayout>
</hierarchy>`

const iosSource = `<?xml version="1.0" encoding="UTF-8"?><AppiumAUT>
<XCUIElementTypeApplication type="XCUIElementTypeApplication" name="Mail" label="Mail" visible="true" x="0" y="0" width="390" height="844">
  <XCUIElementTypeNavigationBar name="Inbox" visible="true" x="0" y="47" width="390" height="44">
    <XCUIElementTypeStaticText name="Inbox" label="Inbox" value="Inbox" visible="true" x="170" y="58" width="50" height="21"/>
    <XCUIElementTypeButton name="compose" label="New" visible="true" x="340" y="47" width="44" height="44">
      <XCUIElementTypeStaticText name="New" label="New" value="New" visible="true" x="345" y="58" width="30" height="21"/>
    </XCUIElementTypeButton>
  </XCUIElementTypeNavigationBar>
  <XCUIElementTypeTextField value="hunter2" placeholderValue="Search" visible="true" x="0" y="91" width="390" height="36"/>
  <XCUIElementTypeTable visible="true" x="0" y="127" width="390" height="600">
    <XCUIElementTypeCell visible="false" x="0" y="900" width="390" height="44">
      <XCUIElementTypeStaticText name="Rent" label="Rent" value="Rent" visible="false" x="16" y="910" width="80" height="21"/>
    </XCUIElementTypeCell>
  </XCUIElementTypeTable>
  <XCUIElementTypeButton name="Undo" label="Undo" visible="false" x="0" y="730" width="80" height="44"/>
</XCUIElementTypeApplication></AppiumAUT>`

func controlsOf(t *testing.T, source []byte) (h *Hierarchy, controls string) {
	t.Helper()
	h, err := ReadHierarchy(source)
	if err != nil {
		t.Fatal(err)
	}
	for i, e := range h.Screen.Elements {
		if h.Screen.Control(i) != i {
			continue
		}
		controls += Describe(e)
		if h.Screen.InData(i) {
			controls += " in data"
		}
		if e.Hidden {
			controls += " hidden"
		}
		controls += "; "
	}
	return h, controls
}

func TestTheTapTargetIsTheControl(t *testing.T) {
	for source, want := range map[string]string{
		androidSource: `android "Inbox 😀": button compose_button; textbox "Password"; item "Rent" in data; button "Star" in data; tab "Mail"; tab "Chat"; `,
		iosSource:     `ios "Inbox": button "New"; textbox "Search"; item "Rent" in data; button "Undo" hidden; `,
	} {
		h, controls := controlsOf(t, []byte(source))
		if got := fmt.Sprintf("%s %q: %s", h.Screen.Platform(), h.Screen.Title, controls); got != want {
			t.Errorf("got  %s\nwant %s", got, want)
		}
		caption, _ := h.Select("//*[@text='Rent' or @label='Rent']", -1)
		if got := h.Screen.Describe(caption[0]); got != `item "Rent"` {
			t.Errorf("a row's caption stands for %s", got)
		}
		if strings.Contains(fmt.Sprint(h.Screen), "hunter2") {
			t.Errorf("a field's value is on the %s screen", h.Screen.Platform())
		}
	}
}

func TestAHierarchyReadsTheSameHoweverItIsSaved(t *testing.T) {
	_, want := controlsOf(t, []byte(androidSource))
	wide, _ := unicode.UTF16(unicode.LittleEndian, unicode.UseBOM).NewEncoder().String(strings.Replace(androidSource, "UTF-8", "UTF-16", 1))
	for _, source := range []string{"\ufeff" + androidSource, strings.ReplaceAll(androidSource, "\n", "\r\n"), wide, strings.Replace(androidSource, "Due", "Due\x00\xff", 1)} {
		if _, got := controlsOf(t, []byte(source)); got != want {
			t.Errorf("%.30q has %s", source, got)
		}
	}
}

func TestWhatIsNoHierarchyIsRefused(t *testing.T) {
	for says, source := range map[string]string{
		"neither UiAutomator2 nor XCUITest": "<html><body/></html>",
		"not well-formed":                   androidSource[:400],
		"page source is empty":              "",
		"more than 200 levels":              "<hierarchy>" + strings.Repeat("<a>", 1_000_000),
		"or 50000 views":                    "<hierarchy>" + strings.Repeat("<a/>", 50_001) + "</hierarchy>",
		"larger than 32 MiB":                strings.Repeat(" ", 33<<20),
	} {
		if _, err := ReadHierarchy([]byte(source)); err == nil || !strings.Contains(err.Error(), says) {
			t.Errorf("want an error with %q, got %v", says, err)
		}
	}
}

func TestPictureMasksFieldsAndOutlines(t *testing.T) {
	var black bytes.Buffer
	if err := png.Encode(&black, image.NewGray(image.Rect(0, 0, 1280, 2560))); err != nil {
		t.Fatal(err)
	}
	data, err := Picture{Data: black.Bytes(), Width: 320, Masks: []image.Rectangle{image.Rect(0, 0, 100, 50)}, Outline: image.Rect(100, 200, 200, 300)}.JPEG()
	if err != nil {
		t.Fatal(err)
	}
	picture, _, _ := image.Decode(bytes.NewReader(data))
	bright := func(x, y int) bool { return color.RGBAModel.Convert(picture.At(x, y)).(color.RGBA).R > 128 }
	if got := []bool{bright(190, 90), bright(220, 120), bright(300, 395), bright(300, 500)}; picture.Bounds().Dy() != 1280 || !slices.Equal(got, []bool{true, false, true, false}) {
		t.Errorf("the picture is %v, and bright in the mask, beside it, on the outline and inside it: %v", picture.Bounds(), got)
	}
}

// BenchmarkReadHierarchy also reads each XML file under the folder that PHONE_DATA names, and fails on one that does not load.
func BenchmarkReadHierarchy(b *testing.B) {
	sources := map[string][]byte{"android": []byte(androidSource), "ios": []byte(iosSource)}
	if folder := os.Getenv("PHONE_DATA"); folder != "" {
		if err := filepath.WalkDir(folder, func(name string, _ fs.DirEntry, err error) error {
			if err == nil && filepath.Ext(name) == ".xml" {
				sources[name], err = os.ReadFile(name)
			}
			return err
		}); err != nil {
			b.Fatal(err)
		}
	}
	for b.Loop() {
		for name, source := range sources {
			if h, err := ReadHierarchy(source); err != nil || len(h.Screen.Elements) < 2 {
				b.Fatal(name, err)
			}
		}
	}
	b.ReportMetric(float64(len(sources)), "screens")
}

package workbook_test

import (
	"bytes"
	"errors"
	"fmt"
	"strings"
	"testing"

	"github.com/xuri/excelize/v2"

	"github.com/spicule-bio/spicule/format/workbook"
)

func TestSheetsBecomeTextOfOneWidth(t *testing.T) {
	book := excelize.NewFile() // whose Sheet1 stays empty
	_, genesErr := book.NewSheet("Genes")
	_, hiddenErr := book.NewSheet("Hidden")
	var file bytes.Buffer
	err := errors.Join(genesErr, hiddenErr,
		book.SetSheetRow("Genes", "A1", &[]any{"a\ttitle\non two lines"}),
		book.SetSheetRow("Genes", "B3", &[]any{"S1", "S2"}),
		book.SetSheetRow("Genes", "A4", &[]any{"MEG3", 0.123456789012}),
		book.SetSheetRow("Hidden", "A1", &[]any{"H19"}),
		book.SetSheetVisible("Hidden", false),
		book.Write(&file))
	if err != nil {
		t.Fatal(err)
	}
	for name, want := range map[string]string{
		"":       "Genes, 3 rows: a title on two lines\t\t\n\n\tS1\tS2\nMEG3\t0.123456789012\t\n",
		"hidden": "Hidden, 1 rows: H19\n",
	} {
		sheets, err := workbook.Read(bytes.NewReader(file.Bytes()), name)
		if err != nil || len(sheets) != 1 {
			t.Fatalf("%q gives %d sheets: %v", name, len(sheets), err)
		}
		if got := fmt.Sprintf("%s, %d rows: %s", sheets[0].Name, sheets[0].Rows, sheets[0].Text); got != want {
			t.Errorf("got %q, want %q", got, want)
		}
	}
}

func TestAFarCellCannotFillTheMemory(t *testing.T) {
	book := excelize.NewFile()
	var file bytes.Buffer
	if err := errors.Join(book.SetCellInt("Sheet1", "XFD1", 1), book.SetCellInt("Sheet1", "A9000", 1), book.Write(&file)); err != nil {
		t.Fatal(err)
	}
	if _, err := workbook.Read(&file, ""); err == nil || !strings.Contains(err.Error(), "more than the limit") {
		t.Errorf("the error is %v", err)
	}
}

package load

import (
	"archive/zip"
	"bytes"
	"errors"
	"io"
	"os"
	"path/filepath"
	"testing"

	"github.com/xuri/excelize/v2"
)

func TestADamagedWorkbookIsNotReadInPart(t *testing.T) {
	book := excelize.NewFile()
	for cell, value := range map[string]any{"A1": "entrez", "A2": 7157, "A3": 4609, "A4": 5728} {
		if err := book.SetCellValue("Sheet1", cell, value); err != nil {
			t.Fatal(err)
		}
	}
	whole := must(book.WriteToBuffer()).Bytes()
	// stored returns the workbook without compression, and with its third row changed.
	stored := func(third string) []byte {
		var out bytes.Buffer
		archive := zip.NewWriter(&out)
		for _, f := range must(zip.NewReader(bytes.NewReader(whole), int64(len(whole)))).File {
			text := bytes.Replace(must(io.ReadAll(must(f.Open()))), []byte(`<row r="3"`), []byte(third), 1)
			must(must(archive.CreateHeader(&zip.FileHeader{Name: f.Name})).Write(text))
		}
		must(0, archive.Close())
		return out.Bytes()
	}
	read := func(file []byte) ([]string, error) {
		path := filepath.Join(t.TempDir(), "genes.xlsx")
		must(0, os.WriteFile(path, file, 0o666))
		return (&Loader{}).GeneList(t.Context(), path)
	}
	sound := stored(`<row r="3"`)
	same(t, "genes", must(read(sound)), "[7157 4609 5728]")
	for _, damaged := range [][]byte{stored(`<row r=3"`), bytes.Replace(sound, []byte(">4609<"), []byte(">4608<"), 1)} {
		genes, err := read(damaged)
		same(t, "genes", genes, "[]")
		fails(t, err, "the workbook is damaged")
	}
}

func TestWorkbook(t *testing.T) {
	book := excelize.NewFile()
	must(book.NewSheet("Counts"))
	err := errors.Join(
		book.SetSheetCol("Sheet1", "A1", &[]any{"Notes", "Counts are raw", "Made in 2024"}),
		book.SetSheetRow("Counts", "A1", &[]any{"Table S1"}),
		book.SetSheetRow("Counts", "A3", &[]any{"gene", "A", "B", "C", "D", "E"}),
		book.SetSheetRow("Counts", "A4", &[]any{"G", 1.234, 2, 3, 4}),
		book.SetCellStyle("Counts", "B4", "B4", must(book.NewStyle(&excelize.Style{NumFmt: 1}))), // shows 1
	)
	path := filepath.Join(t.TempDir(), "book.xlsx")
	if err := errors.Join(err, book.SaveAs(path)); err != nil {
		t.Fatal(err)
	}
	for _, name := range []string{path, path + ":counts"} {
		c, _ := cohortOf(t, Inputs{Genes: []string{name}})
		same(t, name, show(c.Genes), "A B C D E / G 1.234 2 3 4 2.558")
	}
	_, err = (&Loader{}).GeneList(t.Context(), path+":absent")
	fails(t, err, "choose from Sheet1 and Counts")

	must(book.NewSheet("TPM"))
	must(0, errors.Join(book.SetSheetCol("TPM", "A1", &[]any{"gene", "MEG3"}), book.SaveAs(path)))
	_, err = (&Loader{}).GeneList(t.Context(), path)
	fails(t, err, "a workbook that holds Sheet1, Counts and TPM: name one")
	must(0, errors.Join(book.SetSheetVisible("Counts", false), book.SaveAs(path)))
	same(t, "beside a hidden sheet", must((&Loader{}).GeneList(t.Context(), path)), "[MEG3]")
}

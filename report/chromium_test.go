package report_test

import (
	"bufio"
	"context"
	"encoding/json"
	"fmt"
	"net/url"
	"os"
	"os/exec"
	"path/filepath"
	"runtime"
	"strings"
	"testing"
	"time"
)

// browser is a page in headless Chromium, driven by the DevTools protocol over a pipe.
type browser struct {
	t        testing.TB
	commands *os.File
	replies  *bufio.Reader
	session  string
	calls    int

	complaints []string // console messages and exceptions
	requests   []string // of anything but data that the page holds
}

type object = map[string]any

// findChromium returns $CHROMIUM, or a browser on the PATH, or skips the test.
func findChromium(tb testing.TB) string {
	tb.Helper()
	for _, name := range []string{os.Getenv("CHROMIUM"), "chromium", "chromium-browser", "google-chrome"} {
		if path, err := exec.LookPath(name); err == nil && runtime.GOOS != "windows" {
			return path
		}
	}
	tb.Skip("no browser was found: install Chromium, or set CHROMIUM to its path")
	return ""
}

func startBrowser(tb testing.TB) *browser {
	tb.Helper()
	path := findChromium(tb)
	profile := filepath.Join(scratch, fmt.Sprint("profile", time.Now().UnixNano())) // not TempDir, which a lingering process could keep from being removed
	args := []string{
		"--headless", "--disable-gpu", "--disable-quic", "--no-first-run", "--disable-background-networking",
		"--disable-component-update", "--disable-sync", "--remote-debugging-pipe", "--user-data-dir=" + profile, "about:blank",
	}
	if os.Geteuid() == 0 {
		args = append(args, "--no-sandbox") // without which it will not start as root
	}
	theirCommands, commands, err := os.Pipe()
	must(tb, err)
	replies, theirReplies, err := os.Pipe()
	must(tb, err)
	ctx, cancel := context.WithTimeout(context.WithoutCancel(tb.Context()), 3*time.Minute)
	process := exec.CommandContext(ctx, path, args...)
	process.ExtraFiles = []*os.File{theirCommands, theirReplies}
	must(tb, process.Start())
	theirCommands.Close()
	theirReplies.Close()
	must(tb, replies.SetReadDeadline(time.Now().Add(3*time.Minute)))
	tb.Cleanup(func() {
		fmt.Fprint(commands, `{"id":0,"method":"Browser.close"}`+"\x00")
		_ = process.Wait()
		cancel()
		commands.Close()
		replies.Close()
	})

	b := &browser{t: tb, commands: commands, replies: bufio.NewReader(replies)}
	target := b.call("Target.createTarget", object{"url": "about:blank"})
	b.session = b.call("Target.attachToTarget", object{"targetId": target["targetId"], "flatten": true})["sessionId"].(string)
	for _, domain := range []string{"Page", "Runtime", "Log", "Network"} {
		b.call(domain+".enable", object{})
	}
	b.resize(1280)
	return b
}

type message struct {
	ID             int
	Method         string
	Params, Result object
	Error          any
}

// next reads one message, and notes it if it is an event that the tests look for.
func (b *browser) next() (m message) {
	text, err := b.replies.ReadBytes(0)
	must(b.t, err)
	must(b.t, json.Unmarshal(text[:len(text)-1], &m))
	switch m.Method {
	case "Runtime.consoleAPICalled", "Runtime.exceptionThrown", "Log.entryAdded":
		b.complaints = append(b.complaints, string(text))
	case "Page.javascriptDialogOpening":
		b.t.Fatalf("the page opened a dialog: %s", text)
	case "Network.requestWillBeSent":
		if address := m.Params["request"].(object)["url"].(string); !strings.HasPrefix(address, "data:") {
			b.requests = append(b.requests, address)
		}
	}
	return m
}

func (b *browser) call(method string, params object) object {
	b.t.Helper()
	b.calls++
	command := object{"id": b.calls, "method": method, "params": params}
	if b.session != "" {
		command["sessionId"] = b.session
	}
	text, err := json.Marshal(command)
	must(b.t, err)
	_, err = b.commands.Write(append(text, 0))
	must(b.t, err)
	for {
		if m := b.next(); m.ID == b.calls && m.Error != nil {
			b.t.Fatalf("%s: %v", method, m.Error)
		} else if m.ID == b.calls {
			return m.Result
		}
	}
}

// open loads a file from disk, and waits until it is painted.
func (b *browser) open(path string) {
	b.call("Page.navigate", object{"url": (&url.URL{Scheme: "file", Path: filepath.ToSlash(path)}).String()})
	b.eval(`new Promise(done => document.readyState === "complete" ? done() : addEventListener("load", () => done()))`)
	b.settle()
}

// settle waits for the page to be painted, and for the timers that are due, which painting may overtake.
func (b *browser) settle() {
	b.eval(`new Promise(done => requestAnimationFrame(() => requestAnimationFrame(() => setTimeout(done))))`)
}

func (b *browser) resize(width int) {
	b.call("Emulation.setDeviceMetricsOverride", object{"width": width, "height": 800, "deviceScaleFactor": 1, "mobile": false})
}

// eval returns the value of a JavaScript expression.
func (b *browser) eval(expression string) any {
	b.t.Helper()
	reply := b.call("Runtime.evaluate", object{"expression": expression, "returnByValue": true, "awaitPromise": true, "includeCommandLineAPI": true})
	if failure := reply["exceptionDetails"]; failure != nil {
		b.t.Fatalf("%s: %v", expression, failure)
	}
	return reply["result"].(object)["value"]
}

// texts returns the text of each element that a selector matches.
func (b *browser) texts(selector string) (texts []string) {
	b.t.Helper()
	for _, text := range b.eval(fmt.Sprintf(`[...document.querySelectorAll(%q)].map(e => e.textContent.trim())`, selector)).([]any) {
		texts = append(texts, text.(string))
	}
	return texts
}

// clickAt clicks the mouse at the {x, y} of an expression.
func (b *browser) clickAt(expression string) {
	b.t.Helper()
	at := b.eval(expression).(object)
	for _, kind := range []string{"mouseMoved", "mousePressed", "mouseReleased"} {
		b.call("Input.dispatchMouseEvent", object{"type": kind, "x": at["x"], "y": at["y"], "button": "left", "clickCount": 1})
	}
	b.settle()
}

// click aims at an element's first line, as the middle of one that wraps may lie beside its text.
func (b *browser) click(selector string) {
	b.t.Helper()
	element := fmt.Sprintf("document.querySelector(%q)", selector)
	b.eval(element + `.scrollIntoView({block: "center", inline: "center"})`)
	b.settle() // what comes into sight may be drawn only now, and move it
	b.clickAt(`(r => ({x: r.x + r.width/2, y: r.y + r.height/2}))(` + element + `.getClientRects()[0])`)
}

// typeInto replaces the text of a field.
func (b *browser) typeInto(selector, text string) {
	b.t.Helper()
	b.click(selector)
	b.eval(`document.activeElement.select()`)
	b.call("Input.insertText", object{"text": text})
}

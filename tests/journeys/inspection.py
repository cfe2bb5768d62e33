"""Checks the screen that a page is showing, by axe-core and by our own rules of layout."""

from pathlib import Path

AXE = Path(__file__).parents[2] / "node_modules" / "axe-core" / "axe.min.js"
LAYOUT_FAULTS = Path(__file__).with_name("layout.js").read_text()
WCAG_FAULTS = """async () => {
    const runOnly = ["wcag2a", "wcag2aa", "wcag21a", "wcag21aa", "wcag22aa"];
    // The slowest rule by far, and colours do not change with the language.
    const rules = { "color-contrast": { enabled: document.documentElement.lang === "en" } };
    const options = { runOnly, rules, preload: false, resultTypes: ["violations"] };
    const { violations } = await axe.run(options);
    return violations.map(({ id, nodes }) => `${id}: ${nodes[0].html.slice(0, 90)}`);
}"""


def faults_of(device):
    if not device.page.evaluate("'axe' in window"):
        device.page.evaluate(AXE.read_text())
    device.page.evaluate("scrollTo(0, 0)")  # Or some control is half under the remote's top bar.
    return layout_faults_of(device) + device.page.evaluate(WCAG_FAULTS)


def layout_faults_of(device):
    return device.page.evaluate(LAYOUT_FAULTS)


def covered_controls(device):
    """The buttons that a message lies over."""
    return device.page.evaluate(
        """() => [...document.querySelectorAll("button")].filter((button) =>
            [...document.querySelectorAll("[role=alert] p, p[role=alert]")].some((message) => {
                const [a, b] = [button, message].map((each) => each.getBoundingClientRect());
                return a.left < b.right && b.left < a.right && a.top < b.bottom && b.top < a.bottom;
            })).map((button) => button.textContent)"""
    )

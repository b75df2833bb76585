//! The workbench and the views of a report: plain ES modules, embedded as they are.

use base64::Engine as _;

macro_rules! embedded {
    ($folder:literal: $($name:literal)*) => { [$(($name, include_str!(concat!("../", $folder, $name)))),*] };
}

/// The modules that the workbench and a page both use.
static VIEWS: [(&str, &str); 12] = embedded!("assets/":
    "dom.js" "focus.js" "frame.js" "listing.js" "passes.js" "plot.js" "pressure.js" "ranges.js" "report.js" "spills.js"
    "summary.js" "sweep.js");
static WORKBENCH: [(&str, &str); 6] =
    embedded!("assets/": "index.html" "checks.js" "editor.js" "mird.js" "workbench.js" "workbench.css");
static EXAMPLES: [(&str, &str); 3] = embedded!("examples/": "attention.mir" "calls.mir" "saxpy.mir");
static STYLE: [(&str, &str); 1] = embedded!("assets/": "report.css");

/// What the workbench may load: nothing from elsewhere, and no script in its markup.
pub const CONTENT_SECURITY_POLICY: &str = "default-src 'self'; img-src data:; frame-ancestors 'none'";

/// The media type and content of the workbench's file at a URL's path.
pub fn file(path: &str) -> Option<(&'static str, &'static str)> {
    let wanted = if path == "/" { "index.html" } else { path.strip_prefix('/')? };
    let (name, content) =
        VIEWS.iter().chain(&WORKBENCH).chain(&EXAMPLES).chain(&STYLE).find(|(name, _)| *name == wanted)?;
    let media_type = match name.rsplit('.').next() {
        Some("html") => "text/html; charset=utf-8",
        Some("js") => "text/javascript; charset=utf-8",
        Some("css") => "text/css; charset=utf-8",
        _ => "text/plain; charset=utf-8",
    };
    Some((media_type, content))
}

/// A self-contained page that shows `data`, which is the `Report` of `report.js`.
pub fn page(data: &serde_json::Value) -> String {
    // A module in a data URL has no folder, so its imports go through the import map by name.
    let module = |(name, source): &(&str, &str)| {
        let encoded = base64::prelude::BASE64_STANDARD.encode(source.replace("from \"./", "from \"mird/"));
        (format!("mird/{name}"), serde_json::Value::from(format!("data:text/javascript;base64,{encoded}")))
    };
    let imports: serde_json::Value = VIEWS.iter().map(module).collect();
    // With no `<` in it, nothing in the data can end its element.
    let data = data.to_string().replace('<', "\\u003c");
    let style = STYLE[0].1;
    format!(
        r#"<!doctype html>
<html lang="en">
<meta charset="utf-8">
<meta name="viewport" content="width=device-width">
<title>mird</title>
<style>{style}</style>
<script type="importmap">{{"imports":{imports}}}</script>
<script type="application/json" id="data">{data}</script>
<script type="module">
import {{ report }} from "mird/report.js";
const data = JSON.parse(document.getElementById("data").textContent);
document.title = `${{data.function.name}} · mird`;
document.body.append(report(data));
</script>
</html>
"#
    )
}

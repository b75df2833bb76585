//! Reads each IR file named on the command line, or the IR in each MIR file, and prints its errors.

use std::sync::Arc;

use mird_ir::Module;

fn main() -> std::io::Result<()> {
    for path in std::env::args().skip(1) {
        let text = Arc::new(std::fs::read_to_string(&path)?);
        let mut range = 0..text.len();
        if path.ends_with(".mir") {
            let Some(start) = text.find("--- |").map(|marker| marker + "--- |".len()) else { continue };
            let ends = ["\n...", "\n---"].map(|marker| text[start..].find(marker));
            range = start..ends.into_iter().flatten().min().map_or(text.len(), |length| start + length);
        }
        for error in Module::parse(text, range).map_or_else(|error| vec![error], |module| module.errors()) {
            println!("{path}:{error}");
        }
    }
    Ok(())
}

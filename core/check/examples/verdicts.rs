//! Checks many files in one process, and times each check apart from reading.
//!
//! Each line of standard input is `triple`, `cpu`, `features` and one or two paths, separated by tabs. Each function
//! gives a line of the last path, its name, the verdict, the nanoseconds and the reason.

use std::error::Error;
use std::sync::atomic::AtomicBool;
use std::time::Instant;

use mird_mir::parse::{Source, Target};

fn check_files(line: &str) -> Result<(), Box<dyn Error>> {
    let fields: Vec<_> = line.split('\t').collect();
    let [triple, cpu, features, ref paths @ .., last] = fields[..] else { return Err("too few fields".into()) };
    let given = |field: &str| (!field.is_empty()).then(|| field.to_owned());
    let target = Target { triple: given(triple), cpu: given(cpu), features: given(features) };
    let open = |path| Ok::<_, Box<dyn Error>>(Source::open(std::fs::read_to_string(path)?.into(), &target)?);
    let (before, after) = (paths.first().copied().map(open).transpose()?, open(last)?);
    let cancel = AtomicBool::new(false);
    for (index, document) in after.documents().iter().enumerate() {
        let position = |source: &Source| source.documents().iter().position(|it| it.name == document.name);
        let input = before
            .as_ref()
            .map(|source| Ok::<_, Box<dyn Error>>(source.parse_function(position(source).ok_or("no input")?)?));
        let (input, output) = match (input.transpose(), after.parse_function(index)) {
            (Ok(input), Ok(output)) => (input, output),
            (input, output) => {
                let error = input.err().or(output.err().map(Into::into)).map(|error| error.to_string());
                println!("{last}\t{}\tunreadable\t0\t{}", document.name, error.unwrap_or_default());
                continue;
            }
        };
        let start = Instant::now();
        let check = match &input {
            Some(input) => mird_check::allocation(input, &output, &cancel),
            None => mird_check::frame(&output, &cancel),
        };
        let (nanos, reason) = (start.elapsed().as_nanos(), check.reason.unwrap_or_default());
        println!("{last}\t{}\t{}\t{nanos}\t{reason}", document.name, check.verdict.name());
    }
    Ok(())
}

fn main() -> Result<(), Box<dyn Error>> {
    std::io::stdin().lines().try_for_each(|line| check_files(&line?))
}

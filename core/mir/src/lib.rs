//! Machine functions: data, editing, parser and printer.

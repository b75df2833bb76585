//! Reading the numbers in a function's string attributes. A malformed value counts as absent.

use mird_ir::Attributes;

/// A number in decimal, or with a prefix for base 16, 8 or 2.
fn parse_number(text: &str) -> Option<u32> {
    let text = text.trim();
    let prefixes = [("0x", 16), ("0X", 16), ("0b", 2), ("0o", 8), ("0", 8)];
    let prefixed = prefixes.iter().find_map(|(prefix, radix)| Some((text.strip_prefix(prefix)?, *radix)));
    let (digits, radix) = prefixed.filter(|(digits, _)| !digits.is_empty()).unwrap_or((text, 10));
    u64::from_str_radix(digits, radix).ok().map(|value| value as u32)
}

/// The value of `"key"="4"`.
pub(super) fn number(attributes: &Attributes, key: &str) -> Option<u32> {
    parse_number(attributes.string(key)?)
}

/// The values of `"key"="1,4"` or `"key"="1"`.
pub(super) fn range(attributes: &Attributes, key: &str) -> Option<(u32, Option<u32>)> {
    let text = attributes.string(key)?;
    let (first, second) = text.split_once(',').unwrap_or((text, ""));
    let second = if second.trim().is_empty() { None } else { Some(parse_number(second)?) };
    Some((parse_number(first)?, second))
}

/// The value of `"key"="true"` or `"key"="false"`.
pub(super) fn flag(attributes: &Attributes, key: &str) -> Option<bool> {
    attributes.string(key).filter(|text| !text.is_empty()).map(|text| text == "true")
}

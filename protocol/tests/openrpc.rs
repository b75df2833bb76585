//! Keeps `openrpc.json` equal to the types. `UPDATE_EXPECT=1 cargo test -p mird-protocol` rewrites it.

#[test]
fn the_committed_description_is_current() {
    let current = serde_json::to_string_pretty(&mird_protocol::openrpc()).unwrap() + "\n";
    expect_test::expect_file!["../openrpc.json"].assert_eq(&current);
}

//! `sinew record` and `sinew replay`.

use sinew_state::FileFormat;

use crate::Folder;

#[test]
fn a_recorded_match_replays_to_its_hash_or_names_where_it_differs() {
    let folder = Folder::with(&[("notes.txt", "no recording")]);
    let recorded = folder.output("record --out match.rec --ticks 200 --bots 3 --json");
    assert_eq!(folder.output("replay match.rec --json"), recorded);
    assert!(
        recorded.starts_with(r#"{"ticks":200,"hash":""#),
        "{recorded}"
    );

    // The file ends with the last tick's hash of the entities.
    let (file, format) = (
        std::fs::read(folder.path("match.rec")).unwrap(),
        FileFormat::new("", *b"SINEWREC", 1),
    );
    let mut payload = format.open(&file).unwrap().1.to_vec();
    *payload.last_mut().unwrap() ^= 1;
    std::fs::write(folder.path("other.rec"), format.wrap(&payload)).unwrap();
    for (name, cause) in [
        (
            "other.rec",
            r#"the replay first differs in tick 200, in "world""#,
        ),
        ("notes.txt", "this is not a saved recording"),
    ] {
        let output = folder.command(&format!("replay {name}")).output().unwrap();
        assert_eq!(output.status.code(), Some(1));
        assert_eq!(
            String::from_utf8_lossy(&output.stderr),
            format!("error: {name}: {cause}\n")
        );
    }
}

//! `sinew fluid`.

use sinew_samples::fluids::FluidSample;

use crate::Folder;

fn pixels(folder: &Folder, name: &str) -> Vec<u8> {
    let file = std::io::Cursor::new(std::fs::read(folder.path(name)).unwrap());
    let mut reader = png::Decoder::new(file).read_info().unwrap();
    let mut pixels = vec![0; reader.output_buffer_size().unwrap()];
    reader.next_frame(&mut pixels).unwrap();
    pixels
}

#[test]
fn the_hash_and_the_picture_of_a_fluid_do_not_depend_on_the_threads() {
    let folder = Folder::with(&[]);
    for sample in ["smoke", "dam-break"] {
        let [one, three] = [1, 3].map(|threads| {
            let picture = format!("--picture {threads}.png --size 96x54");
            folder.json(&format!(
                "fluid {sample} --ticks 3 --threads {threads} {picture}"
            ))
        });
        assert_eq!((&one["hash"], &one["tick"]), (&three["hash"], &3.into()));
        assert_ne!(
            one["hash"],
            folder.json(&format!("fluid {sample} --ticks 2"))["hash"]
        );
        assert_eq!(pixels(&folder, "1.png"), pixels(&folder, "3.png"));
    }
}

#[test]
fn frames_are_numbered_from_the_start_and_show_smoke_appear() {
    let folder = Folder::with(&[]);
    let report = folder.json("fluid smoke --ticks 20 --every 10 --picture a.png --size 160x90");
    assert_eq!(
        folder.names(),
        ["a-0000.png", "a-0001.png", "a-0002.png", "a.png"]
    );
    assert_eq!(report["frames"][2], "a-0002.png");
    let [first, last, end] = ["a-0000.png", "a-0002.png", "a.png"].map(|it| pixels(&folder, it));
    assert_eq!(last, end);
    let brighter = first
        .iter()
        .zip(&last)
        .filter(|&(old, new)| new.saturating_sub(*old) > 30);
    assert!(brighter.count() > 30);
}

#[test]
fn water_is_drawn_blue_where_it_stands() {
    let folder = Folder::with(&[]);
    folder.output("fluid dam-break --ticks 0 --picture a.png --size 160x90");
    let pixels = pixels(&folder, "a.png");
    let blue = (pixels.chunks(3).enumerate()).filter(|(_, it)| it[2].saturating_sub(it[0]) > 60);
    let columns: Vec<_> = blue.map(|(index, _)| index % 160).collect();
    assert!(columns.len() > 1000 && columns.iter().all(|&x| x < 80));
}

#[test]
fn a_wrong_call_of_fluid_says_what_is_right() {
    let folder = Folder::with(&[]);
    assert!(folder.error("fluid dambreak", 2).contains("dam-break"));
    assert!(folder.error("fluid --every 2", 2).contains("--picture"));
    assert!(
        folder
            .error("fluid --picture none/a.png", 1)
            .contains("none/a.png")
    );
}

#[test]
fn the_list_of_samples_has_every_fluid_under_its_command() {
    let folder = Folder::with(&[]);
    let (list, text) = (folder.json("samples"), folder.output("samples"));
    let (fluids, (_, text)) = (
        list["fluids"].as_array().unwrap(),
        text.split_once("sinew fluid").unwrap(),
    );
    assert_eq!(fluids.len(), FluidSample::ALL.len());
    for sample in fluids {
        let name = sample["name"].as_str().unwrap();
        assert_eq!(
            folder.json(&format!("fluid {name} --ticks 0"))["sample"],
            name
        );
        assert!(text.contains(name) && text.contains(sample["description"].as_str().unwrap()));
    }
}

//! Sounds that are loaded and streamed on threads.

use sinew_assets::{SoundFiles, SoundNews, load_bank};
use sinew_audio::{BLOCK, Bank, Bus, Convolution, Engine, Event, Notice, PAGE, Sound};
use tempfile::TempDir;

use super::{FLAC, difference, engine, float_wav, sweep};

struct Game {
    folder: TempDir,
    audio: Engine,
    files: SoundFiles,
}

impl Game {
    fn new(whole_seconds: f64, files: &[(&str, &[u8])]) -> Self {
        let folder = tempfile::tempdir().unwrap();
        let game = Self {
            files: SoundFiles::new(folder.path())
                .unwrap()
                .with_streaming_above(whole_seconds),
            audio: engine(44_100),
            folder,
        };
        for (name, bytes) in files {
            game.write(name, bytes);
        }
        game
    }

    fn write(&self, name: &str, bytes: &[u8]) {
        let path = self.folder.path().join(name);
        std::fs::create_dir_all(path.parent().unwrap()).unwrap();
        std::fs::write(path, bytes).unwrap();
    }

    fn play(&mut self, event: Event) {
        let name = event.name.clone();
        self.files
            .set_bank(&mut self.audio, &Bank::new().with_event(event))
            .unwrap();
        self.audio.play(name.as_str()).unwrap();
    }

    fn render(&mut self, frames: usize) -> Vec<f32> {
        let mut output = vec![0.0; 2 * frames];
        for block in output.chunks_mut(2 * BLOCK) {
            self.files.wait(&mut self.audio);
            self.audio.render(block);
        }
        output
    }

    /// The last sample once a change has had time to be heard.
    fn settled(&mut self) -> f32 {
        self.render(2048)[4095]
    }

    fn news(&mut self) -> Vec<String> {
        let folder = format!(
            "{}{}",
            self.folder.path().display(),
            std::path::MAIN_SEPARATOR
        );
        let describe = |news| match news {
            SoundNews::Loaded(name) => Some(format!("loaded {name}")),
            SoundNews::Failed(error) => Some(error.to_string().replace(&folder, "")),
            SoundNews::Notice(Notice::Ended { .. }) => None,
            other => Some(format!("{other:?}")),
        };
        std::iter::from_fn(|| self.files.next_news(&mut self.audio))
            .filter_map(describe)
            .collect()
    }
}

fn steady(level: f32, frames: usize) -> Vec<u8> {
    float_wav(2, &vec![level; 2 * frames])
}

#[test]
fn a_sound_that_is_played_as_it_loads_is_heard_whole_and_loops_whether_streamed_or_not() {
    for whole_seconds in [0.0, 20.0] {
        let mut game = Game::new(
            whole_seconds,
            &[("music/theme.1.flac", FLAC), ("music/theme.1/notes", b"")],
        );
        game.play(Event::sample("music\\theme.1").with_looping(true));
        assert!(difference(&game.render(300_000), &sweep().repeat(3)) < 1e-5);
        assert_eq!(game.news(), ["loaded music\\theme.1"]);
    }
}

#[test]
fn polling_alone_loads_and_streams() {
    let mut game = Game::new(0.0, &[("a.wav", &steady(0.5, 5 * PAGE))]);
    game.play(Event::sample("a"));
    let (mut block, mut full) = ([0.0; 2 * BLOCK], 0);
    let start = std::time::Instant::now();
    while game.audio.voice_count() > 0 {
        assert!(start.elapsed().as_secs() < 120);
        game.news();
        game.audio.render(&mut block);
        full += block.iter().filter(|&&it| it == 0.5).count() / 2;
    }
    assert!(full > 4 * PAGE, "{full}");
}

#[test]
fn a_missing_or_broken_sound_is_silence_and_news_and_is_heard_once_it_is_mended() {
    let mut game = Game::new(20.0, &[]);
    game.play(Event::sample("a"));
    assert_eq!((game.settled(), game.audio.voice_count()), (0.0, 0));
    assert_eq!(game.news(), ["Notice(MissingSound(\"a\"))"]);

    game.write("a.ogg", b"");
    for news in [&["a.ogg: the file is empty"][..], &[]] {
        game.files.reload_changed();
        game.settled();
        assert_eq!(game.news(), news);
    }
    game.write("a.ogg", &steady(0.5, 9000));
    game.files.reload_changed();
    game.audio.play("a").unwrap();
    assert_eq!(game.settled(), 0.5);
}

#[test]
fn an_edit_is_heard_in_a_playing_voice_and_a_bad_one_keeps_the_old_sound() {
    let mut game = Game::new(20.0, &[("a.wav", &steady(0.5, 100))]);
    game.play(Event::sample("a").with_looping(true));
    assert_eq!(game.settled(), 0.5);
    for (bytes, level) in [
        (&steady(0.25, 200)[..], 0.25),
        (&steady(0.75, 300)[..900], 0.25),
    ] {
        game.write("a.wav", bytes);
        game.files.reload_changed();
        assert_eq!(game.settled(), level);
    }
    let error = "a.wav: it is damaged or cut short: it holds 107 of its 300 frames";
    assert_eq!(game.news(), ["loaded a", "loaded a", error]);
}

#[test]
fn a_stream_is_silent_where_it_is_broken_and_goes_on_after_one_error() {
    let mut samples = vec![0.5; 2 * 5 * PAGE];
    (samples[2 * PAGE], samples[6 * PAGE]) = (f32::NAN, f32::NAN);
    let bytes = float_wav(2, &samples);
    let mut game = Game::new(0.0, &[("a.wav", &bytes[..bytes.len() - 800])]);
    game.play(Event::sample("a"));
    let output = game.render(6 * PAGE);
    assert_eq!(
        [0, 1, 2, 3, 4].map(|page| output[2 * PAGE * page + PAGE]),
        [0.5, 0.0, 0.5, 0.0, 0.0]
    );
    assert_eq!((game.news().len(), game.audio.voice_count()), (2, 0));
}

#[test]
fn a_new_bank_unloads_only_what_the_last_one_alone_had_loaded() {
    let file = steady(0.5, 9000);
    let mut game = Game::new(20.0, &[("a.wav", &file), ("b.wav", &file)]);
    let bank = ["a", "b", "own"]
        .into_iter()
        .map(Event::sample)
        .fold(Bank::new(), Bank::with_event);
    game.audio
        .load_sound("own", Sound::new(44_100, 2, &vec![0.125; 18_000]).unwrap())
        .unwrap();
    game.files.load(&mut game.audio, "b").unwrap();
    game.files.set_bank(&mut game.audio, &bank).unwrap();
    game.settled();
    game.files.set_bank(&mut game.audio, &Bank::new()).unwrap();
    game.audio.set_bank(&bank).unwrap();
    for (name, sum) in [("a", 0.0), ("b", 0.5), ("own", 0.625)] {
        game.audio.play(name).unwrap();
        assert_eq!(game.settled(), sum, "{name}");
    }
}

#[test]
fn an_impulse_response_is_never_streamed() {
    let mut game = Game::new(
        0.0,
        &[
            ("a.wav", &steady(0.5, 9000)),
            ("hall.wav", &float_wav(1, &[0.5])),
        ],
    );
    let master = Bus::new("master").with_effect(Convolution::new("hall"));
    game.files
        .set_bank(
            &mut game.audio,
            &Bank::new().with_bus(master).with_event(Event::sample("a")),
        )
        .unwrap();
    game.audio.play("a").unwrap();
    assert!((game.settled() - 0.25).abs() < 1e-4);
}

#[test]
fn a_bank_is_read_from_json_or_binary_and_its_faults_are_named() {
    let bank = Bank::new().with_event(Event::sample("a"));
    let text = r#"{"events": [{"name": "a", "clip": {"sample": "a"}}]}"#;
    let game = Game::new(0.0, &[]);
    let load = |bytes: &[u8]| {
        game.write("bank", bytes);
        load_bank(game.folder.path().join("bank"))
    };
    for bytes in [
        text.into(),
        crate::utf16(text, u16::to_le_bytes),
        bank.save().unwrap(),
    ] {
        assert_eq!(load(&bytes).unwrap(), bank);
    }
    for (text, part) in [
        (
            &*text.replace("sample", "smaple"),
            "at events[0].clip: unknown name `smaple`; the nearest known one is `sample`",
        ),
        (
            r#"{"buses": [{"name": "a", "parent": "a"}]}"#,
            "bank: the bus \"a\" is fed by itself",
        ),
        (
            r#"{"buses": [{"name": "a", "parent": "b"}]}"#,
            "there is no bus named \"b\"",
        ),
    ] {
        let message = load(text.as_bytes()).unwrap_err().to_string();
        assert!(message.contains(part), "{message}");
    }
}

#[cfg(target_os = "linux")]
#[test]
fn a_stream_keeps_no_file_open() {
    let mut game = Game::new(0.0, &[("a.flac", FLAC)]);
    game.play(Event::sample("a"));
    assert!(difference(&game.render(40_000), &sweep()[..80_000]) < 1e-5);
    game.files.wait(&mut game.audio);
    let mut open = std::fs::read_dir("/proc/self/fd").unwrap().flatten();
    assert!(!open.any(|it| {
        it.path()
            .read_link()
            .is_ok_and(|path| path.starts_with(&game.folder))
    }));
}

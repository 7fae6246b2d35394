use sinew_audio::*;
use sinew_state::FileFormat;

use crate::signals::{noise, peak};

const FRAMES: usize = 3 * PAGE;

fn bank() -> Bank {
    let varied = Clip::random(["whole", "late"].map(Clip::sample)).varied([0.5, 1.0], [0.9, 1.1]);
    Bank::new()
        .with_bus(Bus::new("room").with_effect(Reverb::default()))
        .with_event(Event::new("varied", varied).with_send("room", 0.5))
        .with_event(Event::sample("streamed").with_looping(true))
}

/// What a game does in one frame. It gives what it is told, and how many voices its last survey had.
fn act(game: &mut Controller, frame: u16, stream: &[f32]) -> (Vec<Notice>, Option<usize>) {
    let sound = |seed| Sound::new(44_100, 1, &noise(seed, 5000)).unwrap();
    match frame {
        0 => {
            game.load_sound("whole", sound(2)).unwrap();
            game.expect_sound("late").unwrap();
            let streamed = Sound::streamed(48_000, 1, FRAMES).unwrap();
            game.load_sound("streamed", streamed).unwrap();
            game.set_bank(&bank()).unwrap();
            game.at(700).play("streamed").unwrap();
        }
        10 => game.load_sound("late", sound(3)).unwrap(),
        20 => {
            let filter = Filter::new(FilterShape::LowPass, 500.0);
            game.set_effect("room", 0, filter).unwrap();
        }
        30 => game.unload_sound("whole").unwrap(),
        _ => {
            let place = [f64::from(frame % 7) - 3.0, 0.0, -1.0];
            game.play(Play::new("varied").with_place(place)).unwrap();
            game.request_status().unwrap();
        }
    }
    let notices: Vec<_> = std::iter::from_fn(|| game.next_notice()).collect();
    for notice in &notices {
        if let Notice::PageWanted { sound, page, .. } = notice {
            let samples = stream[page * PAGE..][..PAGE].to_vec();
            game.supply_page(sound, *page, samples).unwrap();
        }
    }
    (notices, game.status().map(|it| it.voices().count()))
}

#[test]
fn a_remote_mixer_gives_the_samples_and_the_news_of_one_at_hand() {
    let config = || Config::default().with_layout(Layout::Binaural).with_seed(5);
    let (mut near, mut mixer) = Engine::new(config()).unwrap().split();
    let (mut far, setup) = Controller::remote(config()).unwrap();
    let mut remote = RemoteMixer::new(&setup).unwrap();
    let (stream, mut told) = (noise(1, FRAMES), 0);
    for frame in 0..80 {
        let news = act(&mut near, frame, &stream);
        assert_eq!(act(&mut far, frame, &stream), news, "{frame}");
        told += news.0.len();

        let [mut expected, mut actual] = [[0.0; 1600]; 2];
        while let Some(command) = near.poll_command() {
            assert!(mixer.handle_command(command).is_ok());
        }
        mixer.render(&mut expected);
        while let Some(report) = mixer.poll_report() {
            near.handle_report(report);
        }
        let commands = far.poll_remote_commands().unwrap().unwrap();
        remote.handle_commands(&commands).unwrap();
        remote.render(&mut actual);
        let reports = remote.poll_reports().unwrap().unwrap();
        far.handle_remote_reports(&reports).unwrap();

        assert!(actual == expected, "{frame}");
        assert!(frame < 5 || peak(&actual) > 0.01, "{frame}");
        assert_eq!(far.frame(), near.frame());
    }
    assert!(told > 50, "{told}");
}

#[test]
fn damaged_bytes_and_those_of_another_kind_are_refused() {
    let (mut game, setup) = Controller::remote(Config::default()).unwrap();
    let mut mixer = RemoteMixer::new(&setup).unwrap();
    game.set_bank(&bank()).unwrap();
    let commands = game.poll_remote_commands().unwrap().unwrap();
    for at in 0..commands.len() {
        let mut damaged = commands.clone();
        damaged[at] ^= 4;
        assert!(mixer.handle_commands(&damaged).is_err(), "{at}");
        assert!(mixer.handle_commands(&commands[..at]).is_err(), "{at}");
    }
    assert!(RemoteMixer::new(&commands).is_err());
    assert!(game.handle_remote_reports(&commands).is_err());
    assert_eq!(mixer.handle_commands(&commands), Ok(()));

    let (mut near, _) = Engine::new(Config::default()).unwrap().split();
    assert!(near.poll_remote_commands().is_err());
}

const CALLS: FileFormat = FileFormat::new("batch of commands", *b"SINEWRMC", 1);
const ANSWERS: FileFormat = FileFormat::new("batch of reports", *b"SINEWRMR", 1);

/// A controller that has played a voice in another's place and asked for its status, with its setup and those calls.
fn played() -> (Controller, Vec<u8>, Vec<u8>) {
    let config = Config::default().with_voices(4).with_real_voices(2);
    let (mut game, setup) = Controller::remote(config.with_scheduled(4).with_sounds(2)).unwrap();
    let event = Event::sample("hum").with_looping(true);
    game.set_bank(&Bank::new().with_event(event)).unwrap();
    (game.load_sound("hum", Sound::new(48_000, 1, &[0.5; 4]).unwrap())).unwrap();
    (game.load_sound("talk", Sound::fed(48_000, 1, 0.1).unwrap())).unwrap();
    let first = game.play("hum").unwrap();
    let second = game.play(Play::new("hum").with_volume(0.375).replacing(first));
    game.seek(second.unwrap(), 1.0).unwrap();
    game.request_status().unwrap();
    let commands = game.poll_remote_commands().unwrap().unwrap();
    (game, setup, commands)
}

/// With each byte changed in several ways, under a checksum that fits.
fn forgeries(format: FileFormat, bytes: &[u8]) -> impl Iterator<Item = Vec<u8>> {
    let payload = format.open(bytes).unwrap().1;
    let changes = (0..payload.len()).flat_map(|at| [0, 1, 0x7f, 0xff].map(|byte| (at, byte)));
    changes
        .map(move |(at, byte)| format.wrap(&[&payload[..at], &[byte], &payload[at + 1..]].concat()))
}

#[test]
fn a_batch_with_a_number_out_of_range_is_refused_whole() {
    let (_, setup, commands) = played();
    let mut payload = CALLS.open(&commands).unwrap().1.to_vec();
    let volume = payload
        .windows(4)
        .position(|it| it == 0.375_f32.to_le_bytes());
    payload[volume.unwrap()..][..4].copy_from_slice(&f32::NAN.to_le_bytes());
    let (mut mixer, mut output) = (RemoteMixer::new(&setup).unwrap(), [1.0; 1024]);
    let error = mixer.handle_commands(&CALLS.wrap(&payload)).unwrap_err();
    assert!(error.to_string().starts_with("a volume is NaN"), "{error}");
    mixer.render(&mut output);
    assert_eq!(peak(&output), 0.0);
}

#[test]
fn forged_commands_and_reports_are_refused_or_do_no_harm() {
    let (_, setup, commands) = played();
    let run = |commands: &[u8]| {
        let (mut mixer, mut output) = (RemoteMixer::new(&setup).unwrap(), [f32::NAN; 512]);
        let _ = mixer.handle_commands(commands);
        mixer.render(&mut output);
        assert!(output.iter().all(|it| it.abs() <= 1.0));
        mixer.poll_reports().unwrap().unwrap()
    };
    forgeries(CALLS, &commands).for_each(|it| drop(run(&it)));
    for reports in forgeries(ANSWERS, &run(&commands)) {
        let (mut game, ..) = played();
        if let (Ok(()), Some(status)) = (game.handle_remote_reports(&reports), game.status()) {
            assert!(status.voices().all(|it| it.event == "hum"));
            assert!(status.buses().count() <= 1 && status.save().is_ok());
        }
    }
}

//! `tengen average`.

use tengen::internals::net::Weights;

use crate::Desk;

/// Writes a net whose every weight is `value`.
fn write_flat_net(desk: &Desk, name: &str, shape: &str, value: f32) {
    let mut net = Weights::zeroed(shape.parse().unwrap());
    net.rows.as_flattened_mut().fill(value);
    desk.write(name, net.to_bytes());
}

#[test]
fn every_weight_is_the_mean_by_the_shares() {
    let desk = Desk::new();
    for (name, value) in [("a.net", 1.0), ("b.net", -3.0), ("c.net", 3.5)] {
        write_flat_net(&desk, name, "64x32x32", value);
    }
    for (arguments, expected) in [
        ("a.net b.net c.net", 0.5),
        ("--shares 30,10 a.net c.net", 1.625),
        ("a.net b.net --shares '0.25, 0.75'", -2.0),
    ] {
        desk.run(&format!("average {arguments} --out mean.net"));
        let mean = Weights::load(&desk.path("mean.net")).unwrap();
        assert_eq!(mean.shape().widths(), [64, 32, 32]);
        let is_expected = |weight: &f32| (weight - expected).abs() < 1e-5;
        assert!(mean.rows.as_flattened().iter().all(is_expected), "{arguments}");
    }
}

#[test]
fn the_mean_of_a_net_and_itself_is_that_net() {
    let desk = Desk::new();
    desk.run("average STORED/v6.net STORED/v6.net --out mean.net");
    let signature = |net| {
        let output = desk.run(&format!("bench --net {net} --depth 5"));
        output.split_whitespace().nth(1).unwrap().parse::<u64>().unwrap()
    };
    assert_eq!(signature("mean.net"), signature("STORED/v6.net"));
}

#[test]
fn what_cannot_be_averaged_is_refused_and_the_older_output_stays() {
    let desk = Desk::new();
    write_flat_net(&desk, "a.net", "32x32x32", 1.0);
    write_flat_net(&desk, "wide.net", "32x64x32", 1.0);
    desk.write("mean.net", "older");
    for (arguments, cause) in [
        ("a.net wide.net", "a.net is 32x32x32 and wide.net is 32x64x32"),
        ("a.net missing.net", "cannot load the net missing.net"),
        ("a.net", "2 values required"),
        ("a.net a.net --shares 1,2,3", "2 nets need 2 --shares, not 3"),
        ("a.net a.net --shares 0,0", "a number above 0"),
        ("a.net a.net --shares 1,NaN", "a number above 0"),
        ("a.net a.net --shares 1,inf", "a number above 0"),
    ] {
        desk.assert_fails(&format!("average {arguments} --out mean.net"), cause);
    }
    assert_eq!(desk.read("mean.net"), "older");
}

//! What a participant is told on leaving, for now or for good.

use crate::support::browser::Browser;
use crate::support::participant;
use crate::support::proxy::Proxy;
use crate::support::server::Server;
use crate::support::*;

#[tokio::test]
async fn progress_is_called_saved_only_when_it_is() {
    let server = Server::with_study(SHORT_MENU).await;
    let proxy = Proxy::start(&server.url).await;
    let phone = Browser::phone().await;
    phone.go(&proxy.link("s")).await;
    proxy.drop_uploads(true);
    phone.trials(2).await;
    phone.press("footer summary").await;
    assert!(
        phone
            .text("[data-saved]")
            .await
            .contains("has not reached the server")
    );
    phone.screenshot("phone-unsent").await;
    proxy.drop_uploads(false);
    phone.says("[data-saved]", "Your progress is saved").await;
    assert!(server.sessions("s")[0]["progress"].starts_with("3 of"));
}

#[tokio::test]
async fn nobody_is_offered_payment_after_withdrawing_or_being_deleted() {
    let server = Server::with_study(SHORT_MENU).await;
    let proxy = Proxy::start(&server.url).await;
    let phone = Browser::phone().await;
    phone.go(&proxy.link("s?participant=leaver")).await;
    phone.trials(2).await;
    proxy.drop_uploads(true);
    phone.withdraw().await;
    phone.area("[data-receipt]").await;
    let text = phone.text("main").await;
    assert!(
        text.contains("your withdrawal") && !text.contains("payment"),
        "{text}"
    );
    proxy.drop_uploads(false);
    phone.wait_for("withdrawn").await;
    phone.screenshot("phone-withdrawn").await;

    phone.go(&proxy.link("s?participant=deleted")).await;
    phone.trials(2).await;
    proxy.drop_uploads(true);
    server.command("session delete s deleted").ok();
    phone.work().await;
    proxy.drop_uploads(false);
    phone.says("h1", "This session has ended").await;
    assert!(!phone.text("main").await.contains("payment"));
    phone.screenshot("phone-deleted").await;
}

#[tokio::test]
async fn taps_in_one_place_never_withdraw() {
    let server = Server::with_study(&SHORT_MENU.replace("[4]", "[16]")).await;
    let phone = Browser::phone().await;
    phone.resize(375, 553).await;
    phone.go(&server.link("s")).await;
    phone.leave_by(participant::CONTINUE).await;
    assert_eq!(phone.screen().await, "instructions");
    let tap_on = async |at, times| {
        for _ in 0..times {
            phone.press_at(at).await;
            pause(120).await;
        }
    };
    let withdraw = async || {
        phone
            .area("footer details:last-child summary")
            .await
            .centre()
    };
    tap_on(withdraw().await, 2).await;
    phone.screenshot("phone-withdraw-from-text").await;

    assert_eq!(phone.read_on().await, "prompt");
    let on_withdraw = withdraw().await;
    phone.press_at(on_withdraw).await;
    phone.screenshot("phone-withdraw").await;
    phone.press("[data-action=stay]").await;
    tap_on(on_withdraw, 2).await;
    for taps in [3, 4] {
        phone
            .run("$$('details').forEach(it => it.open = false)")
            .await;
        phone.start_trial().await;
        let last_row = phone.items().await[15].1.centre();
        tap_on([on_withdraw.x, last_row.y].into(), taps).await;
    }
    phone.reload().await;
    assert_eq!(phone.read_on().await, "prompt");
    assert_eq!(server.sessions("s")[0]["status"], "unfinished");
}

//! The links that lead to a study, at an address that other devices can reach.

use icondata_lu as lu;
use leptos::prelude::*;
use qrcodegen::{QrCode, QrCodeEcc};
use tapsight_stimuli::changing;
use tapsight_study::session::recruiter::Service;

use crate::dashboard::study::Study;
use crate::ui::controls::{button, caution, copyable, help, labelled, select};
use crate::ui::dialog::dialog;

/// The server's address as this page knows it.
pub fn here() -> String {
    let page = [window().location().origin(), window().location().pathname()]
        .map(Result::unwrap_or_default)
        .concat();
    page.rsplit_once("/studio/")
        .map_or(page.trim_end_matches('/'), |(server, _)| server)
        .into()
}

/// The addresses at which other devices can reach the server. That is the page's own address,
/// unless it works only on this machine. In that case they are the addresses that the server
/// listens on.
pub fn reachable(study: Study) -> Memo<Vec<String>> {
    study.part(|detail| {
        let host = window().location().hostname().unwrap_or_default();
        let is_local = ["localhost", "[::1]", "0.0.0.0"].contains(&host.as_str())
            || host.starts_with("127.")
            || host.ends_with(".localhost");
        if is_local {
            detail.addresses.clone()
        } else {
            vec![here()]
        }
    })
}

fn qr_code(link: &str) -> AnyView {
    // The blank margin that a QR code needs, in modules (the code's small squares).
    const QUIET: i32 = 4;
    let Ok(code) = QrCode::encode_text(link, QrCodeEcc::Medium) else {
        return ().into_any();
    };
    let size = code.size();
    let modules = (0..code.size()).flat_map(|y| (0..code.size()).map(move |x| (x, y)));
    let path: String = modules
        .filter(|&(x, y)| code.get_module(x, y))
        .map(|(x, y)| format!("M{x} {y}h1v1h-1z"))
        .collect();
    let area = format!("-{QUIET} -{QUIET} {0} {0}", size + 2 * QUIET);
    view! {
        <svg
            class="qr"
            role="img"
            aria-label="The link as a QR code"
            viewBox=area
            shape-rendering="crispEdges"
        >
            <path d=path />
        </svg>
    }
    .into_any()
}

pub fn view(study: Study) -> AnyView {
    let addresses = reachable(study);
    let chosen = RwSignal::new(String::new());
    let service = study.part(|detail| detail.overview.service);
    let address = Memo::new(move |_| {
        Some(chosen.get())
            .filter(|address| addresses.read().contains(address))
            .or(addresses.read().first().cloned())
    });
    let network_chooser = move || {
        let choices = Vec::from_iter(
            addresses
                .get()
                .into_iter()
                .map(|address| (address.clone(), address)),
        );
        let list = |choices| {
            select(
                "Network",
                "address",
                choices,
                Signal::derive(move || address.get().unwrap_or_default()),
                move |address| chosen.set(address),
            )
        };
        (choices.len() > 1)
            .then(|| labelled("This machine is on several networks", list(choices)))
            .into_any()
    };
    let links = move || {
        let link = format!("{}/s/{}", address.get().unwrap_or_else(here), study.name());
        let port = window().location().port().unwrap_or_default();
        let for_service = |service: Service| {
            let title = match service {
                Service::Link => "With a participant's ID",
                Service::Prolific => "For Prolific",
                Service::Connect => "For CloudResearch Connect",
                Service::Sona => "For SONA",
            };
            copyable(
                title,
                format!(
                    "{link}{}",
                    if service == Service::Link {
                        "?participant=P01"
                    } else {
                        service.link_query()
                    }
                ),
            )
        };
        let study_service = service.get();
        view! {
            {if study_service == Service::Link {
                copyable("The study's link", link.clone())
            } else {
                for_service(study_service)
            }}
            {match address.get() {
                Some(_) if study_service == Service::Link => qr_code(&link),
                Some(_) => {
                    help(
                        "People must come through the service, so a QR code of this link would not \
                         work. Pilot has one that does.",
                    )
                }
                None => {
                    caution(
                        format!(
                            "Only this machine can open the link, so there is no QR code. For \
                             phones on your network, start the server with “tapsight serve \
                             --listen 0.0.0.0:{port}”. For the internet, put it behind a reverse \
                             proxy.",
                        ),
                    )
                }
            }}
            <details>
                <summary>"Links for recruiters"</summary>
                <div class="stack">
                    {Service::ALL
                        .into_iter()
                        .filter(|&service| {
                            service != study_service || study_service == Service::Link
                        })
                        .map(for_service)
                        .collect_view()}
                    {help("For the way back to a service, set [recruiter] under Design.")}
                </div>
            </details>
        }
        .into_any()
    };
    view! { <div class="stack">{changing(network_chooser)} {changing(links)}</div> }.into_any()
}

/// The Pilot button, with the dialog that shows the link for one pilot run.
pub fn pilot(study: Study) -> AnyView {
    let studio = study.studio;
    let open = RwSignal::new(false);
    let path = RwSignal::new(String::new());
    let addresses = reachable(study);
    let ask = move || {
        let route = study.path("/pilot");
        studio.attempt(async move {
            path.try_set(studio.client.post(&route, ()).await?);
            open.try_set(true);
            Ok(())
        });
    };
    let body = move || {
        let link_for_other_device = addresses
            .read()
            .first()
            .map(|address| format!("{address}{}", path.get()));
        view! {
            {help(
                "This link is for one run, even while the study is closed. The run takes no place, \
                 and stays out of the results and of training.",
            )}
            {link_for_other_device
                .map(|link| (qr_code(&link), copyable("For another device", link)))}
            <footer>
                <a
                    class="button primary"
                    data-pilot
                    href=here() + &path.get()
                    target="_blank"
                    rel="noreferrer"
                >
                    "Open it in this browser"
                </a>
            </footer>
        }
        .into_any()
    };
    (
        button("pilot", "Pilot").icon(lu::LuPlay).does(ask),
        dialog(open, "Try the study yourself", body),
    )
        .into_any()
}

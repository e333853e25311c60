#!/usr/bin/python3
"""The least browser round WebKitGTK that WebKitWebDriver can drive: webkit.py PROFILE DOWNLOADS PROXY

WebKit's own MiniBrowser keeps nothing on disk when it is driven, and asks where to save each download.
"""
import os
import sys

import gi

gi.require_versions({"Gtk": "3.0", "WebKit2": "4.1"})
from gi.repository import GLib, Gtk, WebKit2

profile, downloads, proxy = sys.argv[1:]

data = WebKit2.WebsiteDataManager(base_data_directory=f"{profile}/data", base_cache_directory=f"{profile}/cache")
data.set_itp_enabled(True)  # Safari's tracking prevention
data.set_network_proxy_settings(
    WebKit2.NetworkProxyMode.CUSTOM, WebKit2.NetworkProxySettings.new(proxy, ["localhost", "127.0.0.1"])
)
context = WebKit2.WebContext(website_data_manager=data)
context.set_automation_allowed(True)


def open_window(_session):
    view = WebKit2.WebView(web_context=context, is_controlled_by_automation=True)
    window = Gtk.Window(child=view, default_width=1000, default_height=640)
    view.connect("close", Gtk.main_quit)
    window.show_all()
    view.grab_focus()
    return view


def start(_context, session):
    about = WebKit2.ApplicationInfo()
    about.set_name("webkit")
    about.set_version(WebKit2.get_major_version(), WebKit2.get_minor_version(), WebKit2.get_micro_version())
    session.set_application_info(about)
    session.connect("create-web-view", open_window)


def save(download, name):
    download.set_destination(GLib.filename_to_uri(os.path.join(downloads, name)))
    return True


context.connect("automation-started", start)
context.connect("download-started", lambda _context, download: download.connect("decide-destination", save))
Gtk.main()

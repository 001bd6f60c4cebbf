#!/bin/sh
# Adds this folder's Broquel to your menu, and makes it open .broquel files. Run it again if you
# move the folder.
set -eu
here=$(cd "$(dirname "$0")" && pwd)
data=${XDG_DATA_HOME:-$HOME/.local/share}
mkdir -p "$data/applications" "$data/mime/packages" "$data/icons/hicolor/256x256/apps"
{
    grep -v '^Exec=' "$here/broquel.desktop"
    printf 'Exec="%s/broquel" %%f\n' "$here"
} > "$data/applications/broquel.desktop"
cp "$here/broquel.xml" "$data/mime/packages/"
cp "$here/broquel.png" "$data/icons/hicolor/256x256/apps/"
update-mime-database "$data/mime" 2>/dev/null || true
update-desktop-database "$data/applications" 2>/dev/null || true
echo "Broquel is in your menu."

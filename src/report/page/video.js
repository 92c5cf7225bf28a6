// Plays a game's clips in turn, marks the rows that are being said, and seeks to a row that is clicked.
function playAlong(recording, rows, point) {
  const video = byId("video");
  video.hidden = !recording;
  byId("trouble").hidden = true;
  document.querySelector(".viewer").classList.toggle("playing", Boolean(recording));
  if (!recording) {
    video.pause();
    return;
  }
  const { clips, spans } = recording;
  let clip;
  const load = (number) => {
    if (number !== clip) video.src = clips[clip = number];
  };
  load(clips.findIndex(Boolean));
  video.onerror = () => Object.assign(byId("trouble"), {
    hidden: false,
    textContent: `Cannot play ${decodeURIComponent(clips[clip])}. Keep it there, as seen from this page, and as MP4 (H.264) or WebM.`,
  });
  video.onended = () => {
    const next = clips.findIndex((address, number) => address && number > clip);
    if (next < 0) return;
    load(next);
    video.play();
  };

  let latest = -1;
  video.ontimeupdate = () => {
    const now = video.currentTime + 0.001;
    const isSaid = (span) => span?.[0] === clip && span[1] <= now && now < span[2];
    rows.forEach((row, i) => row.classList.toggle("now", isSaid(spans[i])));
    const current = spans.findLastIndex(isSaid);
    if (!rows[current] || current === latest) return;
    latest = current;
    point(current);
    // Only the list scrolls, so that the video stays in view.
    const list = byId("list");
    const offset = rows[current].getBoundingClientRect().top - list.getBoundingClientRect().top;
    list.scrollTop += offset - list.clientHeight / 3;
  };
  rows.forEach((row, i) => {
    if (!clips[spans[i]?.[0]]) return;
    row.tabIndex = 0;
    row.onclick = () => {
      const wasPlaying = !video.paused;
      load(spans[i][0]);
      video.currentTime = spans[i][1];
      if (wasPlaying) video.play();
    };
    row.onkeydown = (event) => { if (event.key === "Enter") row.click(); };
  });
}

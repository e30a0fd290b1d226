// Recording one answer.

import { Failure } from "../server.js";

export const FULL_SCALE = 32768;
const CONSTRAINTS = { audio: { channelCount: 1, echoCancellation: true } };

/**
 * Open the microphone. `onSound` is told the seconds recorded so far and the latest peak level.
 * Returns `{close, take}`; `take(limitS)` closes it and gives `{sound, startMs}`: Base64
 * PCM at `rate`, and when that began on the clock of `performance.now()`.
 */
export async function record(rate, onSound) {
  if (!navigator.mediaDevices) throw new Failure("microphone_insecure");
  const stream = await navigator.mediaDevices.getUserMedia(CONSTRAINTS).catch((error) => {
    throw new Failure(error.name === "NotAllowedError" ? "microphone_refused" : "microphone_missing");
  });
  const context = new AudioContext();
  // Made so long after the click, it may begin suspended in Safari and Firefox, and record nothing.
  context.resume().catch(() => {});
  const release = () => {
    for (const track of stream.getTracks()) track.stop();
    context.close();
  };
  await context.audioWorklet.addModule(new URL("capture.js", import.meta.url)).catch(() => {
    release();
    throw new Failure("offline");
  });
  const capture = new AudioWorkletNode(context, "capture", { numberOfOutputs: 0 });
  const blocks = [];
  let length = 0;
  let startMs = Infinity;
  capture.port.onmessage = ({ data }) => {
    blocks.push(data);
    length += data.length;
    // A block can arrive late but never early, so the earliest estimate is the best.
    startMs = Math.min(startMs, performance.now() - (1000 * length) / context.sampleRate);
    onSound(length / context.sampleRate, Math.max(...data));
  };
  // Lowering the rate does not filter, and hiss above the new limit would fold into the speech.
  const filter = () => new BiquadFilterNode(context, { frequency: 0.45 * rate });
  context.createMediaStreamSource(stream).connect(filter()).connect(filter()).connect(capture);

  function close() {
    capture.port.onmessage = null;
    release();
  }

  async function take(limitS) {
    close();
    const frames = Math.floor(Math.min(length / context.sampleRate, limitS) * rate);
    if (!frames) return { sound: "", startMs };
    const samples = await resample(blocks, length, context.sampleRate, frames, rate);
    return { sound: encode(samples), startMs };
  }

  return { close, take };
}

async function resample(blocks, length, sampleRate, frames, rate) {
  const buffer = new AudioBuffer({ length, sampleRate });
  let filled = 0;
  for (const block of blocks) {
    buffer.copyToChannel(block, 0, filled);
    filled += block.length;
  }
  const context = new OfflineAudioContext(1, frames, rate);
  const source = new AudioBufferSourceNode(context, { buffer });
  source.connect(context.destination);
  source.start();
  return (await context.startRendering()).getChannelData(0);
}

function encode(samples) {
  const pcm = Int16Array.from(samples, (sample) => Math.max(-1, Math.min(1, sample)) * (FULL_SCALE - 1));
  return btoa(Array.from(new Uint8Array(pcm.buffer), (byte) => String.fromCharCode(byte)).join(""));
}

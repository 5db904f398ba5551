// Small helpers for the page's elements and texts.
"use strict";

/** @param {string} id */
function elementOf(id) {
  return /** @type {HTMLElement} */ (document.getElementById(id));
}

/**
 * @param {string} tag
 * @param {(Node | string)[]} content
 */
function newElement(tag, ...content) {
  const element = document.createElement(tag);
  element.append(...content);
  return element;
}

/**
 * Has a screen reader say it.
 * @param {string} text
 */
function announce(text) {
  elementOf("spoken").textContent = text.replace(/\n/g, "; ");
}

/**
 * @param {string} text
 * @param {number} letters
 */
function shortened(text, letters) {
  return text.length > letters ? `${text.slice(0, Math.max(0, letters - 1))}…` : text;
}

/**
 * Does what the table has for the key, unless the browser's own shortcuts could be meant.
 * @param {KeyboardEvent} event
 * @param {Object<string, () => void>} actions
 */
function actOnKey(event, actions) {
  if (event.key in actions && !event.ctrlKey && !event.metaKey && !event.altKey) {
    actions[event.key]();
    event.preventDefault();
  }
}
